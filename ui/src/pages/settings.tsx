// The app itself.
import { useState } from "preact/hooks";
import { call, type View } from "../backend.ts";
import { t } from "../messages.ts";
import type { Go } from "../navigation.ts";
import { Confirm } from "../parts/confirm.tsx";
import { labelled, SettingSwitch, Toggle } from "../parts/controls.tsx";
import { Heading, Title } from "../parts/text.tsx";

export function Settings({ view, go }: { view: View; go: Go }) {
  const { shortcut } = view.flags;
  return (
    <>
      <Heading title={t("page-settings")} lead={`Tabrein ${view.version}`} />
      <section class="card rows" aria-label={t("settings-app")}>
        <StartAtLogin view={view} />
        <SettingSwitch view={view} name="browser.fallback" words="settings-fallback" />
        <div class="row">
          <Title words="settings-shortcut" hint={shortcut ? undefined : t("settings-shortcut.missing")} />
          <div class="buttons">
            {shortcut?.split("+").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </div>
        </div>
        <Title words="settings-language" />
        <div class="row">
          <Title words="settings-setup" />
          <div class="buttons">
            <button type="button" onClick={() => go("setup")}>
              {t("page-setup")}
            </button>
          </div>
        </div>
        <div class="row">
          <Title words="settings-quit" />
          <div class="buttons">
            <button type="button" onClick={() => call("quit", {})}>
              {t("settings-quit.button")}
            </button>
          </div>
        </div>
      </section>
      <Uninstall />
    </>
  );
}

export function StartAtLogin({ view }: { view: View }) {
  return (
    <Toggle
      {...labelled("settings-login")}
      on={view.starts_at_login}
      set={(on) => call("set_start_at_login", { on })}
    />
  );
}

function Uninstall() {
  const [purge, setPurge] = useState(false);
  const [isDone, setDone] = useState(false);
  return (
    <section class="card padded row" aria-label={t("uninstall")}>
      <div role="status">
        <Title words="uninstall" hint={isDone ? t("uninstall.done") : undefined} />
      </div>
      <div class="buttons">
        <Confirm words="uninstall-ask" work={() => call("uninstall", { purge }).then(() => setDone(true))}>
          <label class="row">
            <input type="checkbox" checked={purge} onChange={(event) => setPurge(event.currentTarget.checked)} />
            {t("uninstall-purge")}
          </label>
        </Confirm>
      </div>
    </section>
  );
}
