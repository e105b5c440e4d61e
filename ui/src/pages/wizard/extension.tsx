// The one step that the user must do in the browser.
import { useEffect } from "preact/hooks";
import { call, type Task, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Action, Copyable } from "../../parts/controls.tsx";
import { Heading, Message } from "../../parts/text.tsx";
import { ExtensionsPicture } from "./picture.tsx";

// A folder dialog shows no field to paste into, and hides the folder's parent.
const HOW_TO_PASTE = navigator.userAgent.includes("Mac")
  ? "load-paste-mac"
  : navigator.userAgent.includes("Windows")
    ? "load-paste-windows"
    : "load-paste-linux";

type LoadProps = {
  view: View;
  task: Task;
  openBrowser: (name: string) => Promise<void>;
  /** The window is small and on top, so that the browser does not cover the instructions. */
  isAside: boolean;
  onLater: () => void;
};

export function LoadExtension({ view, task, openBrowser, isAside, onLater }: LoadProps) {
  const { programs, extension_folder } = view.details;
  useEffect(() => {
    if (!isAside) return;
    void call("set_aside", { on: true });
    return () => void call("set_aside", { on: false });
  }, [isAside]);
  const folder = <Copyable text={extension_folder} label={t("load-copy-folder")} />;
  return (
    <>
      <Heading title={t("load")} lead={t("load.hint")} />
      <ExtensionsPicture />
      <ol class="instructions">
        <li class="instruction">
          <div>
            <Message
              id="load-address"
              args={{ address: <Copyable text="chrome://extensions" label={t("load-copy-address")} /> }}
            />
          </div>
        </li>
        <li class="instruction">
          <div>
            <Message id="load-developer" args={{ switch: <b>{t("chrome-developer")}</b> }} />
          </div>
        </li>
        <li class="instruction">
          <div>
            <Message id="load-folder" args={{ button: <b>{t("chrome-load")}</b>, folder }} />
            <p class="hint">{t(HOW_TO_PASTE)}</p>
          </div>
        </li>
      </ol>
      <footer>
        <p class="state">
          <span class="dot waiting" />
          {t("load-waiting")}
        </p>
        <div class="buttons">
          {programs.map((name) => (
            <Action key={name} task={task} work={() => openBrowser(name)}>
              {t("open-browser", { name })}
            </Action>
          ))}
          {isAside && (
            <button type="button" onClick={onLater}>
              {t("load-later")}
            </button>
          )}
        </div>
      </footer>
    </>
  );
}
