import { t } from "../../messages.ts";

/** The browser's extensions page, numbered as the wizard's list is. */
export function ExtensionsPicture() {
  return (
    <svg class="picture" viewBox="0 0 680 172" role="img" aria-label={t("chrome-page")}>
      <rect class="page" x="0.5" y="0.5" width="679" height="171" rx="10" />
      <path class="bar" d="M1 48V11A10 10 0 0 1 11 1h658a10 10 0 0 1 10 10v37z" />
      <path class="line" d="M30 18l-6 6 6 6M52 18l6 6-6 6M1 100h678" />
      <rect class="page target" x="84" y="10" width="300" height="28" rx="14" />
      <text x="102" y="29">
        chrome://extensions
      </text>
      <text class="title" x="24" y="81">
        {t("chrome-extensions")}
      </text>
      <rect class="bar" x="170" y="61" width="240" height="28" rx="14" />
      <rect class="page target" x="492" y="58" width="172" height="34" rx="17" />
      <text x="506" y="80">
        {t("chrome-developer")}
      </text>
      <rect class="on" x="622" y="67" width="30" height="16" rx="8" />
      <circle class="knob" cx="644" cy="75" r="5.5" />
      <rect class="page target" x="24" y="119" width="170" height="34" rx="17" />
      <text class="link" x="109" y="141">
        {t("chrome-load")}
      </text>
      <rect class="bar" x="236" y="121" width="130" height="30" rx="15" />
      <rect class="bar" x="378" y="121" width="80" height="30" rx="15" />
      <Marker number={1} x={402} y={24} />
      <Marker number={2} x={474} y={75} />
      <Marker number={3} x={212} y={136} />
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
