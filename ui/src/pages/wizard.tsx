// From first launch to a working agent. The first two steps end when the snapshot says so, not on a click.
import { useState } from "preact/hooks";
import type { Client, Rules, TestCall } from "../app.gen.ts";
import { call, type Task, useAnswer, useTask, type View } from "../backend.ts";
import { ClientButtons, standing } from "../parts/client.tsx";
import { Action, Copyable, takeFocus } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { choosing, MODES, Options, type Words } from "../parts/options.tsx";
import { ExtensionsPicture } from "../parts/picture.tsx";
import { Alert, Heading } from "../parts/text.tsx";

const STEPS = ["Install", "Extension", "Agent", "Sites", "Test"];
// A folder dialog shows no field to paste into, and hides the folder's parent.
const HOW_TO_PASTE = navigator.userAgent.includes("Mac")
  ? "In the dialog, press Cmd+Shift+G, paste, press Return, then click Select."
  : navigator.userAgent.includes("Windows")
    ? "In the dialog, paste into the Folder field, then click Select Folder."
    : "In the dialog, press Ctrl+L, paste, then click Open.";
const BUILDS: Words<"full" | "narrow"> = {
  full: ["Full extension", "Real clicks and keys, on the sites that your rules allow."],
  narrow: ["Narrow extension", "No debugger, and only tabs or sites that you grant by a click."],
};
const and = new Intl.ListFormat("en");

export function Wizard({ view, onDone }: { view: View; onDone: () => void }) {
  const [reached, setReached] = useState(2);
  const [warnings, setWarnings] = useState<string[]>([]);
  const task = useTask();
  const step = view.browsers.length > 0 ? reached : view.installed ? 1 : 0;

  async function openBrowser(name: string | undefined) {
    await Promise.all([call("copy", { text: view.details.extension_folder }), name && call("open_browser", { name })]);
  }
  async function install(narrow: boolean) {
    setWarnings((await call("install", { narrow })).warnings);
    await openBrowser(view.details.programs[0]);
  }

  return (
    <>
      <ol class="steps" aria-label="Steps">
        {STEPS.map((name, index) => (
          <li key={name} class={index < step ? "done" : undefined} aria-current={index === step && "step"}>
            <span class="number">{index < step ? <Icon name="check" /> : index + 1}</span>
            {name}
          </li>
        ))}
      </ol>
      <section
        class="stack"
        key={step}
        ref={takeFocus}
        tabIndex={-1}
        aria-label={`Step ${step + 1} of ${STEPS.length}: ${STEPS[step]}`}
      >
        {step === 0 && <Welcome view={view} task={task} install={install} />}
        {step === 1 && <LoadExtension view={view} task={task} openBrowser={openBrowser} />}
        {step === 2 && <ConnectAgent view={view} onNext={() => setReached(3)} />}
        {step === 3 && <ChooseSites view={view} onBack={() => setReached(2)} onNext={() => setReached(4)} />}
        {step === 4 && <Test view={view} onBack={() => setReached(3)} onDone={onDone} />}
        {step < 2 && <Alert text={task.error} />}
        {step === 1 && warnings.map((warning) => <Alert key={warning} text={warning} />)}
      </section>
    </>
  );
}

function Welcome({ view, task, install }: { view: View; task: Task; install: (narrow: boolean) => Promise<void> }) {
  const { programs, narrow_build } = view.details;
  const [build, setBuild] = useState<keyof typeof BUILDS>(narrow_build ? "narrow" : "full");
  return (
    <div class="welcome">
      <img src="icon.svg" alt="" width="88" height="88" />
      <h1>Let an agent work in your browser</h1>
      <p>It uses the tabs you are signed in to, and you hold the reins.</p>
      <ul class="promises">
        <li class="promise">
          <Icon name="general" />
          <b>You stay in charge</b>Pause it, or let it only read, from the tray.
        </li>
        <li class="promise">
          <Icon name="privacy" />
          <b>Secrets are masked</b>Passwords, keys and card numbers are held back.
        </li>
        <li class="promise">
          <Icon name="sidecar" />
          <b>It runs right here</b>Tabrein has no account, server or telemetry.
        </li>
      </ul>
      <Options label="Which extension" words={BUILDS} value={build} choose={async (chosen) => setBuild(chosen)} />
      <Action task={task} work={() => install(build === "narrow")} look="primary">
        Set up Tabrein
      </Action>
      <p class="hint">
        {programs.length > 0
          ? `Registers Tabrein with ${and.format(programs)}. You can undo it under General.`
          : "No Chrome, Chromium, Edge or Brave was found in the usual places."}
      </p>
    </div>
  );
}

type LoadProps = { view: View; task: Task; openBrowser: (name: string) => Promise<void> };

function LoadExtension({ view, task, openBrowser }: LoadProps) {
  const { programs, extension_folder } = view.details;
  return (
    <>
      <Heading
        title="Add the extension"
        lead="Your browser lets only you do this, once. Opening it from here copies the folder's path."
      />
      <ExtensionsPicture />
      <ol class="instructions">
        <li class="instruction">
          <div>
            In the address bar, go to <Copyable text="chrome://extensions" label="Copy the address" />
          </div>
        </li>
        <li class="instruction">
          <div>
            Switch on <b>Developer mode</b>.
          </div>
        </li>
        <li class="instruction">
          <div>
            Click <b>Load unpacked</b> and paste this folder{" "}
            <Copyable text={extension_folder} label="Copy the folder's path" />
            <p class="hint">{HOW_TO_PASTE}</p>
          </div>
        </li>
      </ol>
      <footer>
        <p class="state">
          <span class="dot waiting" />
          This moves on by itself when the extension connects.
        </p>
        <div class="buttons">
          {programs.map((name) => (
            <Action key={name} task={task} work={() => openBrowser(name)}>
              Open {name}
            </Action>
          ))}
        </div>
      </footer>
    </>
  );
}

function ConnectAgent({ view, onNext }: { view: View; onNext: () => void }) {
  const found = view.details.clients.filter((client) => client.found);
  const browsers = and.format(new Set(view.browsers.map((browser) => browser.name)));
  return (
    <>
      <Heading
        title="Connect your agent"
        lead={`The extension is connected in ${browsers}. Now tell your MCP client.`}
      />
      <ul class="card rows" aria-label="MCP clients">
        {found.length === 0 && <li class="empty">No MCP client was found here. Give yours the snippet below.</li>}
        {found.map((client) => (
          <ClientRow key={client.id} client={client} />
        ))}
        <ClientRow client={undefined} />
      </ul>
      <footer>
        <p class="hint">Restart a client after you connect it.</p>
        <button type="button" class="primary" onClick={onNext}>
          Choose its sites
        </button>
      </footer>
    </>
  );
}

function ClientRow({ client }: { client: Client | undefined }) {
  const task = useTask();
  const pill = client && standing(client);
  return (
    <li>
      <div class="row">
        <h2>{client?.name ?? "Another client"}</h2>
        {pill && <span class={`pill ${pill.tone}`}>{pill.text}</span>}
        <ClientButtons client={client} task={task} />
      </div>
      <Alert text={task.error ?? client?.problem} />
    </li>
  );
}

function ChooseSites({ view, onBack, onNext }: { view: View; onBack: () => void; onNext: () => void }) {
  const { mode, lists } = view.rules;
  const hasSites = lists["sites.read"].length + lists["sites.write"].length > 0;
  const { listed, ...others } = MODES;
  const presets: Partial<Words<Rules["mode"] | "none">> = {
    ...others,
    ...(hasSites && { listed }),
    none: [
      "No site yet",
      `Everything is refused until you list a site.${hasSites ? " This empties your two lists." : ""}`,
    ],
  };
  return (
    <>
      <Heading title="Where may agents go?" lead="You can change this, and block sites, under Sites." />
      <div class="presets">
        <Options
          label="Presets"
          words={presets}
          value={mode === "listed" && !hasSites ? "none" : mode}
          choose={(preset) => (preset === "none" ? call("deny_all", {}) : choosing("sites.mode")(preset))}
        />
      </div>
      <footer>
        <button type="button" onClick={onBack}>
          Back
        </button>
        <button type="button" class="primary" onClick={onNext}>
          Make a test call
        </button>
      </footer>
    </>
  );
}

function Test({ view, onBack, onDone }: { view: View; onBack: () => void; onDone: () => void }) {
  const [attempt, setAttempt] = useState(0);
  const { value, error } = useAnswer<TestCall>(() => call("run_test_call", {}), attempt);
  return (
    <>
      <Heading
        title={value ? "It works" : error ? "The test call failed" : "Calling your browser…"}
        lead="Tabrein starts its server as your agent will, and asks for the list of tabs."
      />
      <Alert text={error} />
      {value && (
        <>
          <div class="card padded stack">
            <p class="state" role="status">
              <span class="dot good" />
              Answered in {value.milliseconds.toFixed(0)} ms. This is what an agent sees:
            </p>
            <output class="code" aria-label="Reply">
              {value.reply}
            </output>
          </div>
          <p>
            {view.details.narrow_build ? "Click Tabrein’s toolbar button on a tab, then" : "Now"} ask your agent:{" "}
            <q>Use Tabrein to summarise the tab I have open.</q>
          </p>
        </>
      )}
      <footer>
        <button type="button" onClick={onBack}>
          Back
        </button>
        <div class="buttons">
          <button type="button" onClick={() => setAttempt(attempt + 1)}>
            Test again
          </button>
          <button type="button" class={value && "primary"} onClick={onDone}>
            {value ? "Finish" : "Open Health"}
          </button>
        </div>
      </footer>
    </>
  );
}
