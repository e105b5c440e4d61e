import { call, type View } from "../backend.ts";
import { SettingSwitch, Toggle } from "./controls.tsx";
import { Entries } from "./entries.tsx";

const KINDS = {
  pay: ["Ask before paying", "Buying, ordering and moving money."],
  send: ["Ask before sending", "Messages, and whatever is posted or published."],
  delete: ["Ask before deleting", "Removing a message, a file or a record."],
  grant: ["Ask before giving access", "Letting a person or an app into what is yours."],
} as const;

/** The questions that protect the user from an agent that a page has fooled. */
export function Guards({ view }: { view: View }) {
  const { lists } = view.rules;
  return (
    <>
      <section class="card rows" aria-label="Guards">
        <div>
          <h2>If a page fools an agent</h2>
          <p class="hint">A page can talk an agent into things that you never wanted. These ask you first.</p>
        </div>
        <SettingSwitch
          view={view}
          name="guards.cross_site"
          label="Ask before carrying things between sites"
          hint="When an agent that has seen a private page, such as your mail, wants to enter something on another site."
        />
        {Object.entries(KINDS).map(([entry, [label, hint]]) => (
          <Toggle
            key={entry}
            {...{ label, hint }}
            on={lists["guards.ask_before"].includes(entry)}
            disabled={view.settings_problem !== null}
            set={(listed) => call("set_listed", { list: "guards.ask_before", entry, listed })}
          />
        ))}
      </section>
      <Entries
        title="Sites where these four do not ask"
        hint="Here an agent may pay, send, delete and give access unasked. At first the list names only this computer."
        label="Site that does not ask"
        example="test.example.com"
        entries={lists["guards.exempt_sites"]}
        add={(entry) => call("set_listed", { list: "guards.exempt_sites", entry, listed: true })}
        remove={(entry) => call("set_listed", { list: "guards.exempt_sites", entry, listed: false })}
      />
    </>
  );
}
