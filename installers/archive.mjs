// Archives whose bytes depend on their files alone: not on the clock, the time zone, the user or the system's zlib.
// Each takes `{ path: bytes }`, and a list of the paths that are programs.
import { gzipSync, zipSync } from "fflate";

const BLOCK = 512;
/** ZIP stores local time, so this is given as local time too. */
const ZIP_TIME = new Date(2020, 0, 1);
const TAR_TIME = Date.UTC(2020, 0, 1) / 1000;
const LEVEL = 6;
const UNIX = 3;
const REGULAR_FILE = 0o100000;

function entriesOf(files, programs) {
  const paths = Object.keys(files).sort();
  return paths.map((path) => ({
    path,
    bytes: Buffer.from(files[path]),
    mode: programs.includes(path) ? 0o755 : 0o644,
  }));
}

export function zip(files, programs = []) {
  const entries = entriesOf(files, programs).map(({ path, bytes, mode }) => [
    path,
    [bytes, { os: UNIX, attrs: ((REGULAR_FILE | mode) << 16) >>> 0 }],
  ]);
  return zipSync(Object.fromEntries(entries), { level: LEVEL, mtime: ZIP_TIME });
}

export const gzip = (bytes) => gzipSync(bytes, { level: LEVEL, mtime: 0 });

export function tarGz(files, programs = []) {
  const blocks = entriesOf(files, programs).flatMap((entry) => {
    const padding = Buffer.alloc((BLOCK - (entry.bytes.length % BLOCK)) % BLOCK);
    return [tarHeader(entry), entry.bytes, padding];
  });
  return gzip(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]));
}

/** POSIX ustar. */
function tarHeader({ path, bytes, mode }) {
  if (Buffer.byteLength(path) > 100) throw new Error(`${path} is over the 100 bytes that a tar header holds.`);
  const octal = (number, width) => `${number.toString(8).padStart(width - 1, "0")}\0`;
  const header = Buffer.alloc(BLOCK);
  header.write(path);
  const [owner, blankChecksum, regularFile] = [octal(0, 8), " ".repeat(8), "0"];
  const fields = [
    octal(mode, 8),
    owner,
    owner,
    octal(bytes.length, 12),
    octal(TAR_TIME, 12),
    blankChecksum,
    regularFile,
  ];
  header.write(fields.join(""), 100);
  header.write("ustar\u000000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(octal(checksum, 7), 148);
  return header;
}
