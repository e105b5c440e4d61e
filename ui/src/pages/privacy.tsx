import { useRef, useState } from "preact/hooks";
import type { Switch } from "../app.gen.ts";
import { call, useAnswer, useTask, type View } from "../backend.ts";
import { Action, SettingSwitch } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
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
  const [draft, setDraft] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const adding = useTask();
  const removing = useTask();

  async function add(event: Event) {
    event.preventDefault();
    if (await adding.run(() => call("add_pattern", { pattern: draft }))) setDraft("");
  }
  async function remove(pattern: string) {
    await call("remove_pattern", { pattern });
    field.current?.focus();
  }

  return (
    <section class="card padded stack tight" aria-label="Your patterns">
      <h2>Your patterns</h2>
      {patterns.length === 0 && <p class="hint">None yet. Add a regular expression to mask ids or names of yours.</p>}
      {patterns.map((pattern) => (
        <div class="pattern" key={pattern}>
          <code>{pattern}</code>
          <Action task={removing} work={() => remove(pattern)} label={`Remove ${pattern}`}>
            <Icon name="cross" />
          </Action>
        </div>
      ))}
      <form class="row" onSubmit={add}>
        <input
          ref={field}
          type="text"
          aria-label="New pattern"
          aria-invalid={adding.error !== undefined}
          aria-describedby={adding.error && "pattern-error"}
          placeholder="EMP-\d{6}"
          autocapitalize="off"
          spellcheck={false}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <button type="submit">Add</button>
      </form>
      <Alert id="pattern-error" text={adding.error} />
      <Alert text={removing.error} />
    </section>
  );
}
