// The text that the user reads, from `_locales`, in the browser's language. `tsc` checks each key and its values.
import type english from "../../_locales/en/messages.json";

type Messages = typeof english;
export type MessageKey = keyof Messages;
export type Placeholder<Key extends MessageKey> = Messages[Key] extends { placeholders: infer Named }
  ? keyof Named & string
  : never;
type Values<Key extends MessageKey> = [Placeholder<Key>] extends [never] ? [] : [Record<Placeholder<Key>, string>];
type Counted = { [Key in MessageKey]: Key extends `${infer Stem}_other` ? Stem : never }[MessageKey];

export function t<Key extends MessageKey>(key: Key, ...values: Values<Key>): string {
  return format(key, values[0]);
}

/** Chrome knows placeholders only by number. The catalogues number them in the order of their names. */
export function format(key: string, values: Record<string, string> = {}): string {
  const names = Object.keys(values).sort();
  return chrome.i18n.getMessage(
    key,
    names.map((name) => values[name] ?? ""),
  );
}

/** That of the catalogue in use, which is English in a browser whose own language has none. */
export const LANGUAGE = t("language");

export function counted(stem: Counted, count: number): string {
  const form = new Intl.PluralRules(LANGUAGE).select(count) === "one" ? "one" : "other";
  return t(`${stem}_${form}`, { count: String(count) });
}
