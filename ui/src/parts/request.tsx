// One request: who asks for what and why, what the page shows, and the buttons.
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Choice, UserRequest } from "../app.gen.ts";
import { call } from "../backend.ts";
import { t } from "../messages.ts";
import { PagePicture } from "./page-picture.tsx";
import { Foreign, Message } from "./text.tsx";

const isQuestion = (request: UserRequest) => request.tool === "ask_user";

/** `title` is the agent's name as the window shows it. */
type WhoProps = { request: UserRequest; title: string };
type RequestProps = WhoProps & { isWaiting: boolean; onError: (error: string | undefined) => void };

export function RequestCard({ request, title, isWaiting, onError }: RequestProps) {
  const { summary, reasons, page, picture, choices, tab } = request;
  const id = useId();
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<Choice>();
  const isOpen = isWaiting && !chosen;
  const asks = isQuestion(request);
  const words = asks ? "request-question" : "request-approval";

  async function answer(event: MouseEvent, choice: Choice) {
    // The first half of a double click may have been on the page that was here before.
    if (!isOpen || event.detail > 1) return;
    const { verdict } = choice;
    const reply = { id: request.id, verdict, text: asks && verdict === "once" ? text : null };
    const error = await call("answer", reply).then(() => undefined, String);
    if (!error) setChosen(choice);
    onError(error);
  }
  async function showTab() {
    if (isOpen) onError(await call("show_tab", { id: request.id }).then(() => undefined, String));
  }

  // No button is `disabled`, which would drop the keyboard's focus.
  return (
    <section class={`card padded stack tight request ${isOpen ? "open" : ""}`} aria-label={t(words)}>
      <div class="row">
        <h2 id={`${id}-who`}>
          <Who request={request} title={title} />
        </h2>
        <p class="hint outcome" role="status">
          {chosen ? t("request-chosen", { choice: chosen.label }) : !isWaiting && t("request-gone")}
        </p>
        {tab !== null && (
          <button type="button" aria-disabled={!isOpen} aria-describedby={`${id}-who`} onClick={showTab}>
            {t("request-show-tab")}
          </button>
        )}
      </div>
      <Scrolled label={t(`${words}.summary`)} look="summary">
        <p id={`${id}-summary`}>
          <Foreign text={summary} />
        </p>
      </Scrolled>
      {reasons.map((reason) => (
        <p key={reason}>
          <b>{t("request-why")}</b> <Foreign text={reason} />
        </p>
      ))}
      {(page.length > 0 || picture) && (
        <div class="from-page">
          <h3 class="hint">{t("request-page-words.heading")}</h3>
          {page.length > 0 && (
            <Scrolled label={t("request-page-words")} look="quotes">
              <dl>
                {page.map(({ label, text }, index) => (
                  <div key={index}>
                    <dt>
                      <Foreign text={label} />
                    </dt>
                    <dd>
                      <Foreign text={text} />
                    </dd>
                  </div>
                ))}
              </dl>
            </Scrolled>
          )}
          {picture && <PagePicture jpeg={picture} />}
        </div>
      )}
      {asks && (
        <textarea
          aria-label={t("request-answer")}
          placeholder={t("request-answer.example")}
          rows={2}
          readOnly={!isOpen}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      )}
      {choices.map((choice) => (
        <div class="choice" key={choice.verdict}>
          <button
            type="button"
            class={choice.verdict === "once" ? "primary" : undefined}
            aria-disabled={!isOpen}
            aria-describedby={`${id}-${choice.verdict} ${id}-who ${id}-summary`}
            onClick={(event) => answer(event, choice)}
          >
            {choice.label}
          </button>
          <p class="hint" id={`${id}-${choice.verdict}`}>
            <Foreign text={choice.meaning} />
          </p>
        </div>
      ))}
    </section>
  );
}

export function Who({ request, title }: WhoProps) {
  const bold = (text: string) => (
    <b>
      <Foreign text={text} />
    </b>
  );
  const [nowhere, onSite] = isQuestion(request)
    ? ["request-asks", "request-asks-on"]
    : ["request-wants", "request-wants-on"];
  return <Message id={request.site ? onSite : nowhere} args={{ agent: bold(title), site: bold(request.site) }} />;
}

/** A box for text of any length. A system may hide scroll bars, so it says in words when there is more. */
function Scrolled({ label, look, children }: { label: string; look: string; children: ComponentChildren }) {
  const box = useRef<HTMLElement>(null);
  const [isLong, setLong] = useState(false);
  useLayoutEffect(() => {
    const measure = () => setLong(box.current !== null && box.current.scrollHeight > box.current.clientHeight);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  return (
    <div class="scrolled">
      <section ref={box} class={look} aria-label={label} tabIndex={isLong ? 0 : undefined}>
        {children}
      </section>
      {isLong && <p class="hint">{t("request-scroll")}</p>}
    </div>
  );
}
