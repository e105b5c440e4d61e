import type { ActivityRow } from "../app.gen.ts";
import type { View } from "../backend.ts";
import { Alert, Foreign, Heading, Sentence } from "../parts/text.tsx";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

export function Activity({ view }: { view: View }) {
  const { items, problem } = view.details.store.activity;
  return (
    <>
      <Heading title="Activity" lead="What agents did, the newest first. Never what a page said, or what was typed." />
      <Alert text={problem} />
      <section class="card" aria-label="Calls">
        {items.length === 0 ? (
          <p class="empty">No agent has done anything yet. Each call shows here as it ends.</p>
        ) : (
          <table>
            <thead>
              <tr>
                {["Time", "Agent", "Tool", "Site", "Outcome"].map((name) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {items.map((row) => (
                <Row key={row.micros} row={row} />
              ))}
            </tbody>
          </table>
        )}
      </section>
      {items.length > 0 && (
        <p class="hint">
          <Sentence text="`tabrein activity` prints the whole log." />
        </p>
      )}
    </>
  );
}

function Row({ row: { micros, agent, tool, site, outcome } }: { row: ActivityRow }) {
  const time = new Date(micros / 1000);
  const isToday = time.toDateString() === new Date().toDateString();
  return (
    <tr>
      <td class="hint">{(isToday ? clock : calendar).format(time)}</td>
      <td>
        <Foreign text={agent} />
      </td>
      <td class="code-word">
        <Foreign text={tool} />
      </td>
      <td>
        <Foreign text={site} />
      </td>
      <td>
        <span class={`pill ${outcome === "ok" ? "good" : "bad"}`}>{outcome.replaceAll("_", " ")}</span>
      </td>
    </tr>
  );
}
