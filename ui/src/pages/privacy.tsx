import { useState } from "preact/hooks";
import type { Switch } from "../app.gen.ts";
import { call, useAnswer, type View } from "../backend.ts";
import { SettingSwitch } from "../parts/controls.tsx";
import { Entries } from "../parts/entries.tsx";
import { Alert, Heading, Marked } from "../parts/text.tsx";

type Rule = Extract<Switch, `redaction.${string}`>;

const RULES: Record<Rule, [label: string, hint: string]> = {
  "redaction.secrets": ["Mask keys and tokens", "API keys, JWTs and private keys."],
  "redaction.cards": ["Mask card numbers", "Those that pass the Luhn check."],
  "redaction.emails": ["Mask email addresses", "In text, fields and links."],
  "redaction.field_values": ["Mask what is in fields", "Ordinary fields too, not only passwords."],
  "redaction.urls": ["Shorten URLs", "Drops the query, where tokens often are."],
  "redaction.allow_full_urls": ["Give full URLs on request", "An agent may ask for the query."],
  "redaction.hidden_text": ["Drop hidden text", "Pages can hide orders to an agent there."],
  "redaction.screenshots": ["Cover screenshots", "What is masked in text is hidden in them."],
};

const SAMPLE = `Ada, ada@example.com
Card 4242 4242 4242 4242
https://shop.example/pay?token=7f3a`;

export function Privacy({ view }: { view: View }) {
  return (
    <>
      <Heading title="Privacy" lead="What is held back from every reply. A password field never shows its value." />
      <div class="columns">
        <section class="card rows" aria-label="Rules">
          {Object.entries(RULES).map(([name, [label, hint]]) => (
            <SettingSwitch key={name} view={view} name={name as Rule} label={label} hint={hint} />
          ))}
        </section>
        <div class="stack">
          <Preview view={view} />
          <Patterns patterns={view.patterns} />
        </div>
      </div>
    </>
  );
}

function Preview({ view }: { view: View }) {
  const [text, setText] = useState(SAMPLE);
  const inputs = JSON.stringify([text, view.switches, view.patterns, view.settings_problem]);
  const { value = "", error } = useAnswer(() => call("preview", { text }), inputs);
  return (
    <section class="card padded stack tight" aria-label="Preview">
      <h2>Try it</h2>
      <textarea
        aria-label="Text to try"
        placeholder="Paste any text. It is not stored."
        rows={4}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <p class="hint">What an agent gets</p>
      {error ? (
        <Alert text={view.settings_problem ? "Nothing, until the settings file can be read." : error} />
      ) : (
        <output class="code" aria-label="What an agent gets">
          <Marked text={value} pattern={/(<redacted:[a-z_]+>|[?#]…)/} as="mark" />
        </output>
      )}
    </section>
  );
}

function Patterns({ patterns }: { patterns: string[] }) {
  return (
    <Entries
      title="Your patterns"
      hint={patterns.length === 0 ? "None yet. Add a regular expression to mask ids or names of yours." : undefined}
      label="New pattern"
      example="EMP-\d{6}"
      entries={patterns}
      add={(pattern) => call("add_pattern", { pattern })}
      remove={(pattern) => call("remove_pattern", { pattern })}
    />
  );
}
