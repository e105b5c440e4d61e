const DESCRIPTION =
  "The browser's Extensions page. The address bar is at the top, the Developer mode switch at the top right, " +
  "and the Load unpacked button appears at the top left.";

/** The browser's extensions page, numbered as the wizard's list is. */
export function ExtensionsPicture() {
  return (
    <svg class="picture" viewBox="0 0 680 172" role="img" aria-label={DESCRIPTION}>
      <rect class="page" x="0.5" y="0.5" width="679" height="171" rx="10" />
      <path class="bar" d="M1 48V11A10 10 0 0 1 11 1h658a10 10 0 0 1 10 10v37z" />
      <path class="line" d="M30 18l-6 6 6 6M52 18l6 6-6 6M1 100h678" />
      <rect class="page target" x="84" y="10" width="300" height="28" rx="14" />
      <text x="102" y="29">
        chrome://extensions
      </text>
      <text class="title" x="24" y="81">
        Extensions
      </text>
      <rect class="bar" x="170" y="61" width="240" height="28" rx="14" />
      <rect class="page target" x="492" y="58" width="172" height="34" rx="17" />
      <text x="506" y="80">
        Developer mode
      </text>
      <rect class="on" x="622" y="67" width="30" height="16" rx="8" />
      <circle class="knob" cx="644" cy="75" r="5.5" />
      <rect class="page target" x="24" y="119" width="136" height="34" rx="17" />
      <text class="link" x="92" y="141">
        Load unpacked
      </text>
      <rect class="page" x="200" y="121" width="130" height="30" rx="15" />
      <text class="other" x="265" y="141">
        Pack extension
      </text>
      <rect class="page" x="342" y="121" width="80" height="30" rx="15" />
      <text class="other" x="382" y="141">
        Update
      </text>
      <Marker number={1} x={402} y={24} />
      <Marker number={2} x={474} y={75} />
      <Marker number={3} x={178} y={136} />
    </svg>
  );
}

function Marker({ number, x, y }: { number: number; x: number; y: number }) {
  return (
    <g class="marker" transform={`translate(${x} ${y})`}>
      <circle r="11" />
      <text y="4.5">{number}</text>
    </g>
  );
}
