// What is held back from agents.
import { useState } from "preact/hooks";
import { call, useAnswer, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Fold, SettingSwitch } from "../../parts/controls.tsx";
import { Entries } from "../../parts/entries.tsx";
import { Alert, Heading, Marked } from "../../parts/text.tsx";
import { Secrets } from "./secrets.tsx";

const SAMPLE = `ada@example.com
4242 4242 4242 4242
https://shop.example/pay?token=7f3a`;

export function Privacy({ view }: { view: View }) {
  const { lists } = view.rules;
  return (
    <>
      <Heading title={t("page-privacy")} lead={t("privacy-lead")} />
      <div class="columns">
        <section class="card rows" aria-label={t("privacy-masks")}>
          <SettingSwitch view={view} name="redaction.secrets" words="mask-secrets" />
          <SettingSwitch view={view} name="redaction.cards" words="mask-cards" />
          <SettingSwitch view={view} name="redaction.emails" words="mask-emails" />
          <SettingSwitch view={view} name="redaction.field_values" words="mask-fields" />
        </section>
        <div class="stack">
          <Entries
            list="redaction.words"
            entries={lists["redaction.words"]}
            words="mask-words"
            example={t("mask-words.example")}
          />
          <Preview view={view} />
        </div>
      </div>
      <Secrets view={view} />
      <Fold label={t("advanced")}>
        <div class="card rows">
          <SettingSwitch view={view} name="redaction.urls" words="mask-urls" />
          <SettingSwitch view={view} name="redaction.allow_full_urls" words="mask-full-urls" />
          <SettingSwitch view={view} name="redaction.hidden_text" words="mask-hidden" />
          <SettingSwitch view={view} name="redaction.screenshots" words="mask-screenshots" />
        </div>
        <Entries
          list="redaction.patterns"
          entries={lists["redaction.patterns"]}
          words="mask-patterns"
          example="EMP-\d{6}"
        />
      </Fold>
    </>
  );
}

function Preview({ view }: { view: View }) {
  const [text, setText] = useState(SAMPLE);
  const inputs = JSON.stringify([text, view.switches, view.rules.lists]);
  const { value = "", error } = useAnswer(() => call("preview", { text }), inputs);
  return (
    <section class="card padded stack tight" aria-label={t("preview")}>
      <h2>{t("preview")}</h2>
      <textarea
        aria-label={t("preview.field")}
        placeholder={t("preview.example")}
        rows={4}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <p class="hint">{t("preview.result")}</p>
      {error ? (
        <Alert text={error} />
      ) : (
        <output class="code" aria-label={t("preview.result")}>
          <Marked text={value} pattern={/(<redacted:[a-z_]+>|[?#]…)/} as="mark" />
        </output>
      )}
    </section>
  );
}
