import { useState } from "preact/hooks";
import { call, useTask, type View } from "../backend.ts";
import { t } from "../messages.ts";
import { Action } from "./controls.tsx";
import { Alert, Message, Sentence, Title } from "./text.tsx";

/** The ways out of a settings file that cannot be read. */
export function BrokenSettings({ view }: { view: View }) {
  const task = useTask();
  const [setAside, setSetAside] = useState<string>();
  if (view.settings_problem === null) {
    if (!setAside) return null;
    return (
      <p class="card padded" role="status">
        <Message id="broken-settings-restored" args={{ path: <code>{setAside}</code> }} />
      </p>
    );
  }
  return (
    <section class="card padded broken stack tight" aria-label={t("broken-settings")}>
      <Title words="broken-settings" />
      <p role="alert">
        <Sentence text={view.settings_problem} />
      </p>
      <div class="buttons">
        {view.details.can_restore && (
          <Action task={task} work={async () => setSetAside(await call("restore_settings", {}))} look="primary">
            {t("broken-settings-restore")}
          </Action>
        )}
        <Action task={task} work={() => call("open_settings", {})}>
          {t("broken-settings-open")}
        </Action>
      </div>
      <Alert text={task.error} />
    </section>
  );
}
