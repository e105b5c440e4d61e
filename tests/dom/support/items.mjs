// Reads the items of a walk, as the protocol crate's `packed.rs` does.
const KINDS = ["plain", "list", "item", "table", "row", "cell", "code", "quote"];

function unpack(item) {
  if (typeof item === "string") return { text: item };
  if (typeof item !== "number") return item;
  if (item < 2) return item === 0 ? { close: true } : { break: true };
  return { open: { kind: KINDS[item % KINDS.length], node: Math.floor(item / KINDS.length) } };
}

/** The controls, without their nodes. */
export function controlsIn({ items }) {
  return items.flatMap(({ control: { node, ...control } = {} }) => (node === undefined ? [] : [control]));
}

/** One line, such as `list(item(Tea) item([link Coffee]))`. A plain block leaves only a space, and a line break is `/`. */
export function outlineOf({ items }) {
  const closings = [];
  const write = ({ text, label, image, open, close, control, frame }) => {
    if (open) {
      closings.push(open.kind === "plain" ? " " : ") ");
      const details = [open.number, open.name].filter((detail) => detail !== undefined);
      return open.kind === "plain" ? " " : ` ${[open.kind, ...details].join(":")}(`;
    }
    if (close) return closings.pop();
    if (control) return `[${control.role} ${control.name}]`;
    if (label !== undefined) return `<label ${label.trim()}>`;
    if (image !== undefined) return `<image ${image}>`;
    return frame ? `<frame ${frame.title}>` : (text ?? " / ");
  };
  const line = items.map(unpack).map(write).join("");
  return line.replace(/\s+/g, " ").replaceAll("( ", "(").replaceAll(" )", ")").trim();
}

/** All the items of a walk that was told as a patch to `earlier`. */
export function patched(earlier, { items, kept }) {
  const runs = kept.flatMap(({ before, from, count }, at) => [
    items.slice(kept[at - 1]?.before ?? 0, before),
    earlier.slice(from, from + count),
  ]);
  return [...runs, items.slice(kept.at(-1)?.before ?? 0)].flat();
}
