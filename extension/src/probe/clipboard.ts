// While an action runs, a page that uses the clipboard reaches the agent's, and never the user's.
import { type Formats, PROBE } from "../shared/probe.ts";
import { listenTo, wrap } from "./wrap.ts";

/** `begin` makes the action wait until what it returns is called. */
export function divertClipboard(begin: (key: string, allowed: number) => () => void): void {
  let offered: Formats | undefined;
  listenTo(window, PROBE.offer, (event) => {
    offered = JSON.parse((event as CustomEvent<string>).detail);
  });
  const divert = (owner: object, name: string, instead: (parameters: unknown[]) => Promise<unknown>): void =>
    wrap(owner, name, (_, parameters) => instead(parameters));

  wrap(Document.prototype, "execCommand", (call, parameters) => {
    const command = String(parameters[0]).toLowerCase();
    if (command !== "copy" && command !== "cut") return call(parameters);
    return dispatchEvent(new CustomEvent(PROBE.copySelection, { detail: command }));
  });
  // Only a secure context has the rest.
  if (!navigator.clipboard) return;
  const report = (formats: Formats): void =>
    void dispatchEvent(new CustomEvent(PROBE.copied, { detail: JSON.stringify(formats) }));
  divert(Clipboard.prototype, "writeText", async ([text]) => report([["text/plain", String(text)]]));
  divert(Clipboard.prototype, "write", ([items]) =>
    formatsOf((items as ClipboardItem[])[0])
      .then(report)
      .finally(begin("clipboard", Infinity)),
  );
  const read = (): Formats => {
    if (!offered) throw new DOMException("Read permission denied.", "NotAllowedError");
    return offered;
  };
  divert(Clipboard.prototype, "readText", async () => new Map(read()).get("text/plain") ?? "");
  divert(Clipboard.prototype, "read", async () => {
    const blobs = read().map(([type, content]) => [type, new Blob([content], { type })]);
    return [new ClipboardItem(Object.fromEntries(blobs))];
  });
}

function formatsOf(item: ClipboardItem | undefined): Promise<Formats> {
  const types = item?.types.filter((type) => !type.startsWith("image/")) ?? [];
  const read = async (type: string): Promise<Formats[number]> => [
    type,
    (await (await item?.getType(type))?.text()) ?? "",
  ];
  return Promise.all(types.map(read));
}
