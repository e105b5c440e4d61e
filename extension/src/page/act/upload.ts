// Files on their way into a page. They are built here from bytes, so the browser needs no access to file URLs.
import { CommandError } from "../../shared/commands.ts";
import type { FileTarget, Given, ScriptCommands } from "../../shared/protocol.gen.ts";
import { boxOf, hasDescendant, matches, queryAll } from "../dom/dom.ts";
import { element, nodeOf } from "../dom/nodes.ts";
import { CONTROLS, isDisabled } from "../dom/roles.ts";
import { sleep } from "../dom/scheduling.ts";
import { selfAndAncestors, shadowOf } from "../dom/tree.ts";

const FILE_INPUT = "input[type=file]";
const BUTTON = "a[href],button,input,[role=button],[role=link],[role=menuitem]";
/** If the host never comes back, the files are released, and the user's own clicks are left alone. */
const EXPIRY_MS = 60_000;

type Params<Name extends keyof ScriptCommands> = ScriptCommands[Name]["params"];
type Offer = {
  key: string;
  expiry?: ReturnType<typeof setTimeout>;
  files: (Params<"OfferFiles">["files"][number] & { parts: Blob[] })[];
  stop: AbortController;
  chooserInput?: HTMLInputElement;
};

let offer: Offer | undefined;

function current(): Offer {
  if (!offer) throw new CommandError("gone");
  return offer;
}

const isFileInput = (node: unknown): node is HTMLInputElement =>
  node instanceof HTMLInputElement && node.type === "file";

export function describeFileTarget({ node }: Params<"DescribeFileTarget">): FileTarget {
  const target = element(node);
  const label = selfAndAncestors(target).find((outer) => outer instanceof HTMLLabelElement);
  const within = [...queryAll(target, FILE_INPUT), ...(shadowOf(target)?.querySelectorAll(FILE_INPUT) ?? [])];
  const input = [target, label?.control, within.length === 1 && within[0]].find(isFileInput);
  if (input) return isDisabled(input) ? "disabled" : { input: { node: nodeOf(input), multiple: input.multiple } };
  // A click on the middle of an area, or on a field, could do anything.
  const isArea = !matches(target, BUTTON) && (hasDescendant(target, CONTROLS) || matches(target, `${CONTROLS},body`));
  return isArea ? "area" : "button";
}

function renewExpiry(kept: Offer): Offer {
  clearTimeout(kept.expiry);
  kept.expiry = setTimeout(withdrawFiles, EXPIRY_MS);
  return kept;
}

export function offerFiles({ key, files }: Params<"OfferFiles">): number[] {
  if (offer?.key !== key) withdrawFiles();
  offer ??= { key, files: files.map((file) => ({ ...file, parts: [] })), stop: new AbortController() };
  return renewExpiry(offer).files.map(({ parts }) => [...parts, undefined].indexOf(undefined));
}

export function withdrawFiles(): void {
  clearTimeout(offer?.expiry);
  offer?.stop.abort();
  offer = undefined;
}

function decoded(base64: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?: (text: string) => Uint8Array<ArrayBuffer> };
  if (fromBase64) return fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function filePart({ file, index, base64 }: Params<"FilePart">): void {
  const parts = renewExpiry(current()).files[file]?.parts ?? [];
  parts[index] = new Blob([decoded(base64)]);
}

function transferWithFiles(transfer = new DataTransfer()): DataTransfer {
  for (const { parts, name, mime, modified } of current().files)
    transfer.items.add(new File(parts, name, { type: mime, lastModified: modified }));
  return transfer;
}

export function catchChooser({ token }: Params<"CatchChooser">): void {
  const caught = current();
  const options = { capture: true, signal: caught.stop.signal };
  const onClick = (event: Event): void => {
    const [input] = event.composedPath();
    if (!isFileInput(input)) return;
    event.preventDefault();
    caught.chooserInput = input;
  };
  addEventListener("click", onClick, options);
  addEventListener(
    token,
    (event) => event instanceof DragEvent && event.dataTransfer && transferWithFiles(event.dataTransfer),
    options,
  );
}

export function giveFiles({ node }: Params<"GiveFiles">): Given {
  const input = node === null ? current().chooserInput : element(node);
  if (!isFileInput(input)) return "not_asked";
  if (current().files.length > 1 && !input.multiple) return "only_one";
  input.files = transferWithFiles().files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return "done";
}

export async function dropFiles({ node }: Params<"DropFiles">): Promise<boolean> {
  const target = element(node);
  const { x, y, width, height } = boxOf(target);
  const common = { bubbles: true, cancelable: true, composed: true, clientX: x + width / 2, clientY: y + height / 2 };
  // Pages cancel drags on the whole document so that a stray drop does not open the file. That makes no button a zone.
  const outermost = matches(target, BUTTON) ? selfAndAncestors(target).at(-3) : undefined;
  const isTaken = (type: string): boolean => {
    const event = new DragEvent(type, { ...common, dataTransfer: transferWithFiles() });
    let isTakenNearby: boolean | undefined;
    const stop = new AbortController();
    const note = (): void => {
      isTakenNearby = event.defaultPrevented;
    };
    outermost?.addEventListener(type, note, { signal: stop.signal });
    target.dispatchEvent(event);
    stop.abort();
    return isTakenNearby ?? event.defaultPrevented;
  };
  const entered = isTaken("dragenter");
  // A framework may set its handlers only once it has drawn the zone as active.
  if (!document.hidden) await sleep(0);
  const hovered = isTaken("dragover");
  const isZone = entered || hovered || (target as HTMLElement).isContentEditable;
  if (isZone) return isTaken("drop") || hovered;
  isTaken("dragleave");
  return false;
}
