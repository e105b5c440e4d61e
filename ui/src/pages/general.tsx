import { useRef, useState } from "preact/hooks";
import { call, useTask, type View } from "../backend.ts";
import { Action, SettingSwitch, Toggle } from "../parts/controls.tsx";
import { Alert, Heading, Sentence } from "../parts/text.tsx";

export function General({ view }: { view: View }) {
  const { shortcut } = view.flags;
  const shortcutHint = shortcut
    ? "Works in any program. It never resumes."
    : "This desktop did not give Tabrein the keys. In its settings, bind a key to `tabrein pause`.";
  return (
    <>
      <Heading title="General" lead={`Tabrein ${view.version}`} />
      <section class="card rows" aria-label="The app">
        <Toggle
          label="Start at login"
          hint="Starts in the tray, with no window."
          on={view.starts_at_login}
          set={(on) => call("set_start_at_login", { on })}
        />
        <SettingSwitch
          view={view}
          name="browser.fallback"
          label="Start a browser when none is open"
          hint="Agents then get Tabrein's own profile, which has none of your sign-ins."
        />
        <div class="row">
          <div>
            <h2>Pause shortcut</h2>
            <p class="hint">
              <Sentence text={shortcutHint} />
            </p>
          </div>
          <div class="buttons">
            {shortcut?.split("+").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </div>
        </div>
        <div class="row">
          <div>
            <h2>Quit the app</h2>
            <p class="hint">Agents keep working without it. To stop them, pause first.</p>
          </div>
          <div class="buttons">
            <button type="button" onClick={() => call("quit", {})}>
              Quit
            </button>
          </div>
        </div>
      </section>
      <Uninstall />
    </>
  );
}

function Uninstall() {
  const dialog = useRef<HTMLDialogElement>(null);
  const [purge, setPurge] = useState(false);
  const [isDone, setDone] = useState(false);
  const task = useTask();

  async function uninstall() {
    await call("uninstall", { purge });
    dialog.current?.close();
    setDone(true);
  }

  return (
    <section class="card padded" aria-label="Uninstall">
      <div class="row">
        <div>
          <h2>Uninstall</h2>
          <p class="hint" role="status">
            {isDone
              ? "Done. Remove the extension in chrome://extensions, then quit and delete this app."
              : "Removes only what Tabrein wrote."}
          </p>
        </div>
        <div class="buttons">
          <button type="button" class="danger" onClick={() => dialog.current?.showModal()}>
            Uninstall…
          </button>
        </div>
      </div>
      <dialog ref={dialog} aria-labelledby="uninstall-title">
        <div class="stack">
          <h2 id="uninstall-title">Uninstall Tabrein?</h2>
          <p>
            This removes its registration with your browsers, its entries in your MCP clients, the extension's folder
            and Start at login.
          </p>
          <label class="row">
            <input type="checkbox" checked={purge} onChange={(event) => setPurge(event.currentTarget.checked)} />
            Also delete my settings, my secrets, the backups and Tabrein's own browser profile
          </label>
          <Alert text={task.error} />
          <footer>
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <Action task={task} work={uninstall} look="danger">
              Uninstall
            </Action>
          </footer>
        </div>
      </dialog>
    </section>
  );
}
