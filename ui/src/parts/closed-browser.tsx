import { call, useTask, type View } from "../backend.ts";
import { t } from "../messages.ts";
import { Action } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { Alert, Title } from "./text.tsx";

export const isBrowserClosed = (view: View) => view.details.checks.some(({ name, idle }) => name === "browser" && idle);

export function ClosedBrowser({ view }: { view: View }) {
  const task = useTask();
  if (!isBrowserClosed(view)) return null;
  return (
    <section class="card padded stack tight" aria-label={t("browser-closed")}>
      <div class="row wrap">
        <Icon name="browser" />
        <Title words="browser-closed" />
        <div class="buttons">
          {view.details.programs.map((name, index) => (
            <Action
              key={name}
              task={task}
              work={() => call("open_browser", { name })}
              look={index === 0 ? "primary" : undefined}
            >
              {t("open-browser", { name })}
            </Action>
          ))}
        </div>
      </div>
      <Alert text={task.error} />
    </section>
  );
}
