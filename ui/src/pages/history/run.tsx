// What one agent did in one sitting.
import type { Run, Step, StepResult } from "../../app.gen.ts";
import { call, useAnswer } from "../../backend.ts";
import { t, timeOf } from "../../messages.ts";
import { Fold } from "../../parts/controls.tsx";
import { Icon } from "../../parts/icon.tsx";
import { PagePicture } from "../../parts/page-picture.tsx";
import { Alert, Foreign } from "../../parts/text.tsx";

const TONES: Record<StepResult, string | undefined> = {
  done: undefined,
  waited: "paused",
  refused: "bad",
  failed: "plain",
};

export function RunCard({ run: { steps }, title }: { run: Run; title: string }) {
  return (
    <section class="card run" aria-label={title}>
      <div class="row agent">
        <Icon name="agents" />
        <h2>
          <Foreign text={title} />
        </h2>
        <p class="hint">{t("history-run", { time: timeOf(steps.at(-1)?.micros ?? 0), count: steps.length })}</p>
      </div>
      <ol>
        {steps.map((step) => (
          <StepRow key={step.micros} step={step} />
        ))}
      </ol>
    </section>
  );
}

function StepRow({ step: { micros, site, page, sentence, notes, outcome, result, picture } }: { step: Step }) {
  // Each part stands in a box of its own, so that a page's words cannot pass for a note of Tabrein's.
  return (
    <li class="step">
      <p class="hint">{timeOf(micros, "medium")}</p>
      <div>
        <p>
          <Foreign text={sentence} />
        </p>
        <p class="hint">
          <Foreign text={site} />
          {site && page && " · "}
          <Foreign text={page} />
        </p>
        <div class="notes">
          {TONES[result] && <span class={`pill ${TONES[result]}`}>{outcome}</span>}
          {notes.map((note) => (
            <span class="pill good" key={note}>
              <Foreign text={note} />
            </span>
          ))}
        </div>
        {picture && (
          <Fold label={t("history-picture")}>
            <KeptPicture micros={micros} />
          </Fold>
        )}
      </div>
    </li>
  );
}

function KeptPicture({ micros }: { micros: number }) {
  const { value, error } = useAnswer(() => call("history_picture", { micros }));
  return value ? <PagePicture jpeg={value} /> : <Alert text={error} />;
}
