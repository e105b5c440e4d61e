import type { List } from "../app.gen.ts";
import { call, type View } from "../backend.ts";
import { Toggle } from "../parts/controls.tsx";
import { Entries } from "../parts/entries.tsx";
import { Heading } from "../parts/text.tsx";

export function Tools({ view }: { view: View }) {
  const { lists, opt_in } = view.rules;
  const listing = (list: List, entry: string, listed: boolean) => call("set_listed", { list, entry, listed });
  const folders = (list: List, title: string, label: string, example: string, hint: string) => (
    <Entries
      {...{ title, label, example, hint }}
      entries={lists[list]}
      add={(entry) => listing(list, entry, true)}
      remove={(entry) => listing(list, entry, false)}
    />
  );
  return (
    <>
      <Heading
        title="Tools"
        lead="Agents see these only once you switch them on. The last three also need Allow in the extension's panel."
      />
      <div class="columns">
        {folders(
          "files.upload_roots",
          "Upload folders",
          "Folder to upload from",
          "~/Documents/outbox",
          "Any file in or under these may be sent.",
        )}
        {folders(
          "files.download_roots",
          "Download folders",
          "Folder to download to",
          "~/Downloads",
          "Files go into the first. None is overwritten.",
        )}
      </div>
      <section class="card rows" aria-label="Opt-in tools">
        {opt_in.map(({ name, risk }) => (
          <Toggle
            key={name}
            label={name}
            hint={risk}
            on={lists.tools.includes(name)}
            disabled={view.settings_problem !== null}
            set={(on) => listing("tools", name, on)}
          />
        ))}
      </section>
    </>
  );
}
