// Names what a site has stored in the browser, which may be a sign-in.
import type { StorageName } from "../../shared/protocol.gen.ts";
import { webStorage } from "./web-storage.ts";

/** A JWT, a long random word, or JSON that says it has one. */
const TOKEN = /eyJ[\w-]{8,}\.[\w-]{8,}|^"?(?=\D*\d)[\w+/=.]{24,}"?$|"\w*(token|password|secret)\\?":\s*\\?"[^"\\]/i;

export async function storageNames(): Promise<StorageName[]> {
  const entries = [false, true].flatMap((session) => webStorage({ session, values: true })?.[0] ?? []);
  // A sandboxed document may have no databases.
  const databases = await Promise.resolve()
    .then(() => indexedDB.databases())
    .catch(() => []);
  return [
    ...entries.map(({ name, value }) => ({ name, holds_token: TOKEN.test(value ?? "") })),
    ...databases.map(({ name = "" }) => ({ name: name.toWellFormed(), holds_token: false })),
  ];
}
