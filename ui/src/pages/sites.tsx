import type { GrantRow, List, Listing } from "../app.gen.ts";
import { call, useTask, type View } from "../backend.ts";
import { Action } from "../parts/controls.tsx";
import { Entries } from "../parts/entries.tsx";
import { choosing, MODES, Options } from "../parts/options.tsx";
import { Alert, Foreign, Heading } from "../parts/text.tsx";

export function Sites({ view }: { view: View }) {
  const { mode, lists } = view.rules;
  const unused = mode === "all" || mode === "shared" ? " Not used in this mode." : "";
  const sites = (list: List, title: string, label: string, example: string, hint: string) => (
    <Entries
      {...{ title, label, example, hint }}
      entries={lists[list]}
      add={(entry) => call("set_listed", { list, entry, listed: true })}
      remove={(entry) => call("set_listed", { list, entry, listed: false })}
    />
  );
  return (
    <>
      <Heading
        title="Sites"
        lead="Where agents may go. Type a site or paste an address. *.example.com stands for example.com and all under it."
      />
      <Options label="Site mode" words={MODES} value={mode} choose={choosing("sites.mode")} />
      <div class="columns">
        {sites("sites.read", "May read", "Site to read", "*.wikipedia.org", `No clicks or typing.${unused}`)}
        {sites(
          "sites.write",
          "May read and act",
          "Site to act on",
          "localhost:3000",
          `Clicks and typing too.${unused}`,
        )}
        {sites(
          "sites.blocked",
          "Blocked",
          "Site to block",
          "bank.example",
          "With all under it. Never listed, read or touched, in any mode.",
        )}
        {sites(
          "sites.passwords",
          "May type passwords",
          "Site for passwords",
          "localhost",
          "Plain text into password, code and card fields.",
        )}
      </div>
      <Grants grants={view.details.store.grants} />
    </>
  );
}

function Grants({ grants: { items, problem } }: { grants: Listing<GrantRow> }) {
  const task = useTask();
  return (
    <section class="card rows" aria-label="Grants">
      <div>
        <h2>What you have allowed</h2>
        {items.length === 0 && !problem && (
          <p class="hint">Nothing yet. What you allow for now or always shows here.</p>
        )}
        <Alert text={task.error ?? problem} />
      </div>
      {items.map(({ key, agent, site, may, duration }) => (
        <div class="row" key={key}>
          <p>
            <b>
              <Foreign text={agent} />
            </b>{" "}
            may {may}
            {site && " on "}
            <b>
              <Foreign text={site} />
            </b>
            , {duration}
          </p>
          <div class="buttons">
            <Action
              task={task}
              work={() => call("revoke", { key })}
              label={`Revoke: ${agent} may ${may}${site && ` on ${site}`}, ${duration}`}
            >
              Revoke
            </Action>
          </div>
        </div>
      ))}
    </section>
  );
}
