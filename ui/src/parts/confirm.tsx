import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { useTask } from "../backend.ts";
import { t } from "../messages.ts";
import { Action } from "./controls.tsx";
import { Alert, Sentence } from "./text.tsx";

type ConfirmProps = {
  /** The button's message, with the attributes `title`, `text` and `confirm`. */
  words: string;
  args?: Record<string, string>;
  label?: string;
  work: () => Promise<unknown>;
  children?: ComponentChildren;
};

/** A button for what cannot be undone. It asks first. */
export function Confirm({ words, args, label, work, children }: ConfirmProps) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const task = useTask();
  const close = () => dialog.current?.close();
  return (
    <>
      <button type="button" aria-label={label} onClick={() => dialog.current?.showModal()}>
        {t(words)}
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <div class="stack">
          <h2 id={id}>{t(`${words}.title`, args)}</h2>
          <p>
            <Sentence text={t(`${words}.text`)} />
          </p>
          {children}
          <Alert text={task.error} />
          <footer>
            <button type="button" onClick={close}>
              {t("cancel")}
            </button>
            <Action task={task} work={() => work().then(close)} look="danger">
              {t(`${words}.confirm`)}
            </Action>
          </footer>
        </div>
      </dialog>
    </>
  );
}
