// Writes the arguments of a console call as text.
import type { Protocol } from "devtools-protocol";
import { truncate } from "../../shared/truncate.ts";
import { type Session, sendTo } from "../cdp/send.ts";

type RemoteObject = Protocol.Runtime.RemoteObject;

export const MAX_MESSAGE_CHARS = 4000;
const MAX_PROPERTIES = 30;
/** A longer array gets only its description. */
const MAX_ARRAY_LENGTH = 1000;

/** Fills in `%s` and the other specifiers, and drops the styles of `%c`. */
export function applyFormat(args: RemoteObject[], words: string[]): string {
  const [first = "", ...rest] = words;
  if (args[0]?.type !== "string" || rest.length === 0) return words.join(" ");
  const filled = first.replace(/%[sdifoOc]/g, (specifier) => {
    const word = rest.shift();
    return word === undefined ? specifier : specifier === "%c" ? "" : word;
  });
  return [filled, ...rest].join(" ");
}

const descriptionOf = (value: RemoteObject): string => value.description ?? String(value.value);

/** Two levels of an object, without running any of the page's getters. */
export async function formatValue(
  tab: number,
  session: Session,
  value: RemoteObject,
  budget: { objects: number },
): Promise<string> {
  const isPlain = value.type === "object" && (value.subtype === undefined || value.subtype === "array");
  const isLong = Number(/\((\d+)\)$/.exec(value.description ?? "")?.[1]) > MAX_ARRAY_LENGTH;
  const { objectId } = value;
  if (!isPlain || !objectId || isLong || budget.objects-- <= 0) return descriptionOf(value);
  const params = { objectId, ownProperties: true, generatePreview: true };
  const found = await sendTo(tab, session, "Runtime.getProperties", params).catch(() => undefined);
  if (!found) return descriptionOf(value);
  const inner = (property: RemoteObject | undefined): string => {
    if (!property) return "(getter)";
    if (property.type === "string") return JSON.stringify(truncate(String(property.value), MAX_MESSAGE_CHARS));
    if (property.type === "function") return "function";
    return property.preview && (property.subtype ?? "array") === "array"
      ? formatPreview(property.preview)
      : descriptionOf(property);
  };
  const own = found.result.filter(({ enumerable }) => enumerable);
  const entries = own.slice(0, MAX_PROPERTIES).map(({ name, value }): [string, string] => [name, inner(value)]);
  return formatEntries(value.subtype, entries, own.length > MAX_PROPERTIES);
}

function formatPreview({ subtype, properties, overflow }: Protocol.Runtime.ObjectPreview): string {
  // Chrome takes the middle out of a long string, and what is left of a key would not be masked.
  const whole = (text: string): string => (text.includes("…") ? "…" : text);
  const entries = properties.map(({ name, type, value = "" }): [string, string] => [
    name,
    type === "string" ? JSON.stringify(whole(value)) : whole(value) || type,
  ]);
  return formatEntries(subtype, entries, overflow);
}

function formatEntries(subtype: string | undefined, entries: [string, string][], hasMore: boolean): string {
  const words = [...entries.map(([name, text]) => (subtype ? text : `${name}: ${text}`)), ...(hasMore ? ["…"] : [])];
  return subtype ? `[${words.join(", ")}]` : `{${words.join(", ")}}`;
}
