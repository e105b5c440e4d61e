// One request: who asks for what and why, what the page shows, and the buttons.
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Choice, UserRequest } from "../app.gen.ts";
import { call } from "../backend.ts";
import { Foreign } from "./text.tsx";

const isQuestion = (request: UserRequest) => request.tool === "ask_user";

type RequestProps = { request: UserRequest; isWaiting: boolean; onError: (error: string | undefined) => void };

export function RequestCard({ request, isWaiting, onError }: RequestProps) {
  const { summary, reasons, page, picture, choices, tab } = request;
  const id = useId();
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<Choice>();
  const isOpen = isWaiting && !chosen;
  const asks = isQuestion(request);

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
    <section
      class={`card padded stack tight request ${isOpen ? "open" : ""}`}
      aria-label={asks ? "Question" : "Approval"}
    >
      <div class="row">
        <h2 id={`${id}-who`}>
          <Who request={request} />
        </h2>
        <p class="hint clipped outcome" role="status">
          {chosen ? `You chose: ${chosen.label}` : !isWaiting && "No longer waiting"}
        </p>
        {tab !== null && (
          <button type="button" aria-disabled={!isOpen} aria-describedby={`${id}-who`} onClick={showTab}>
            Show tab
          </button>
        )}
      </div>
      <Scrolled label={asks ? "The agent's question" : "What the agent wants to do"} look="summary">
        <p id={`${id}-summary`}>
          <Foreign text={summary} />
        </p>
      </Scrolled>
      {reasons.map((reason) => (
        <p key={reason}>
          <b>Why you are asked:</b> <Foreign text={reason} />
        </p>
      ))}
      {(page.length > 0 || picture) && (
        <div class="from-page">
          <h3 class="hint">The page's own words, which may be untrue</h3>
          {page.length > 0 && (
            <Scrolled label="The page's own words" look="quotes">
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
          aria-label="Your answer"
          placeholder="An answer, if it needs one. The agent reads this, so write no password."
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

export function Who({ request }: { request: UserRequest }) {
  return (
    <>
      <b>
        <Foreign text={request.agent} />
      </b>
      {isQuestion(request) ? " asks you" : " asks for approval"}
      {request.site && " on "}
      <b>
        <Foreign text={request.site} />
      </b>
    </>
  );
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
      {isLong && <p class="hint">Scroll in the box to read all of it.</p>}
    </div>
  );
}

/** Its box has one size whatever is drawn in it, so nothing moves when the picture has been decoded. */
function PagePicture({ jpeg }: { jpeg: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const bytes = Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0));
    void createImageBitmap(new Blob([bytes], { type: "image/jpeg" })).then((image) => {
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: image.width, height: image.height });
      canvas.current.getContext("2d")?.drawImage(image, 0, 0);
    });
  }, [jpeg]);
  return <canvas ref={canvas} role="img" aria-label="A picture of the page" />;
}
