// What agents did, with the ways to search, keep, export and clear it.
import { useState } from "preact/hooks";
import type { Filter, Kind } from "../../app.gen.ts";
import { call, useLiveAnswer, useTask, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { agentsOf, titleOf } from "../../parts/agent.tsx";
import { Confirm } from "../../parts/confirm.tsx";
import { Action, Fold, SettingSwitch } from "../../parts/controls.tsx";
import { LimitField } from "../../parts/limit-field.tsx";
import { Alert, Heading, Message } from "../../parts/text.tsx";
import { RunCard } from "./run.tsx";

const STEPS_AT_A_TIME = 200;
const KINDS: Kind[] = ["all", "changes", "refused"];

export function History({ view }: { view: View }) {
  const [filter, setFilter] = useState<Filter>({ agent: null, kind: "all", text: "" });
  const [limit, setLimit] = useState(STEPS_AT_A_TIME);
  const [exported, setExported] = useState<string | null>(null);
  const task = useTask();
  const { value, error } = useLiveAnswer(
    () => call("read_history", { filter, limit }),
    view,
    JSON.stringify([filter, limit]),
  );
  const runs = value?.runs ?? [];
  const isFiltered = filter.agent !== null || filter.kind !== "all" || filter.text.trim() !== "";
  return (
    <>
      <Heading title={t("page-history")} lead={t("history-lead")}>
        <div class="buttons">
          <Action task={task} work={async () => setExported(await call("export_history", { filter }))}>
            {t("history-export")}
          </Action>
          <Confirm words="history-clear" work={() => call("clear_history", {})} />
        </div>
      </Heading>
      {view.settings_problem === null && <Keeping view={view} />}
      {exported && (
        <p class="card padded" role="status">
          <Message id="history-exported" args={{ path: <code>{exported}</code> }} />
        </p>
      )}
      <Filters view={view} filter={filter} set={(change) => setFilter({ ...filter, ...change })} />
      <Alert text={task.error ?? error ?? value?.problem} />
      <section class="stack" aria-label={t("history-steps")}>
        {value && runs.length === 0 && <p class="card empty">{t(isFiltered ? "history-no-match" : "history-empty")}</p>}
        {runs.map((run) => (
          <RunCard key={run.steps.at(-1)?.micros} run={run} title={titleOf(view, run.agent)} />
        ))}
      </section>
      {runs.flatMap((run) => run.steps).length === limit && (
        <button type="button" onClick={() => setLimit(limit + STEPS_AT_A_TIME)}>
          {t("history-more")}
        </button>
      )}
    </>
  );
}

function Keeping({ view }: { view: View }) {
  const days = view.rules.limits["history.days"];
  return (
    <Fold label={view.switches["history.keep"] ? t("history-on-disk", { days }) : t("history-in-memory")}>
      <div class="card rows">
        <SettingSwitch view={view} name="history.keep" words="history-keep" />
        <LimitField rules={view.rules} name="history.days" words="history-days" />
      </div>
    </Fold>
  );
}

function Filters({ view, filter, set }: { view: View; filter: Filter; set: (change: Partial<Filter>) => void }) {
  return (
    <div class="row filters">
      <input
        type="text"
        aria-label={t("history-search")}
        placeholder={t("history-search")}
        spellcheck={false}
        value={filter.text}
        onInput={(event) => set({ text: event.currentTarget.value })}
      />
      <select
        aria-label={t("history-agent")}
        value={filter.agent ?? ""}
        onChange={(event) => set({ agent: event.currentTarget.value || null })}
      >
        <option value="">{t("history-all-agents")}</option>
        {agentsOf(view).map(
          ({ key, known, title }) =>
            known && (
              <option key={key} value={known.name}>
                {title}
              </option>
            ),
        )}
      </select>
      <select
        aria-label={t("history-kind")}
        value={filter.kind}
        onChange={(event) => set({ kind: event.currentTarget.value as Kind })}
      >
        {KINDS.map((kind) => (
          <option key={kind} value={kind}>
            {t(`history-kind-${kind}`)}
          </option>
        ))}
      </select>
    </div>
  );
}
