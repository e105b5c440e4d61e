// Bookmarks. The API exists only once the user has granted its permission in the panel.
import { keyedMutex } from "../../shared/async.ts";
import type { Bookmark, WorkerCommands } from "../../shared/protocol.gen.ts";

/** A signed-in profile may have two: the account's and the device's. Older browsers know the bar by its id. */
async function bars(): Promise<string[]> {
  const folders = await chrome.bookmarks.getChildren("0");
  const typed = folders.filter((folder) => folder.folderType === "bookmarks-bar").map(({ id }) => id);
  return typed.length > 0 ? typed : ["1"];
}

export async function findBookmarks({ url }: WorkerCommands["FindBookmarks"]["params"]): Promise<Bookmark[]> {
  const [roots, matches] = await Promise.all([bars(), chrome.bookmarks.search({ url })]);
  const found: Bookmark[] = [];
  for (const { id, title, parentId } of matches) {
    let [parent, depth] = [parentId, 0];
    for (; parent !== undefined && parent !== "0" && !roots.includes(parent); depth++)
      parent = (await chrome.bookmarks.get(parent))[0]?.parentId;
    if (roots.includes(parent ?? "")) found.push({ id, title: title.toWellFormed(), in_folder: depth > 0 });
  }
  return found.sort(
    (one, other) => Number(one.in_folder) - Number(other.in_folder) || Number(one.id) - Number(other.id),
  );
}

/** One at a time, or two saves of a new address would each make a bookmark. */
const withLock = keyedMutex<string>();

export function saveBookmark({
  url,
  title,
  default_title,
}: WorkerCommands["SaveBookmark"]["params"]): Promise<boolean> {
  return withLock(url, async () => {
    const [first] = await findBookmarks({ url });
    if (!first) await chrome.bookmarks.create({ parentId: (await bars())[0], url, title: title ?? default_title });
    else if (title !== null) await chrome.bookmarks.update(first.id, { title });
    return !first;
  });
}
