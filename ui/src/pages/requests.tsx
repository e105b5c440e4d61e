// Nothing on this page may move while it is open: the pointer may be on its way to an Allow. So a request that has
// gone keeps its place and its size, a new one goes at the end, and a failure shows below them all.
import { useRef, useState } from "preact/hooks";
import type { UserRequest, Verdict } from "../app.gen.ts";
import { call, type View } from "../backend.ts";
import { Icon } from "../parts/icon.tsx";
import { Alert, count, Foreign, Heading } from "../parts/text.tsx";

const isQuestion = (request: UserRequest) => request.tool === "ask_user";

export function Requests({ view }: { view: View }) {
  const { items, problem } = view.requests;
  const seen = useRef(new Map<string, UserRequest>()).current;
  const [, redraw] = useState({});
  const [error, setError] = useState<string>();
  for (const request of items) if (!seen.has(request.id)) seen.set(request.id, request);
  const waiting = new Set(items.map(({ id }) => id));

  function clear() {
    seen.clear();
    setError(undefined);
    redraw({});
  }

  return (
    <>
      <Heading title="Requests" lead={`${waiting.size > 0 ? count(waiting.size, "request") : "Nothing"} waiting.`}>
        <button type="button" aria-disabled={seen.size === waiting.size} onClick={clear}>
          Clear answered
        </button>
      </Heading>
      {seen.size === 0 && !problem && (
        <p class="card empty">When an agent needs your approval or has a question, it shows here.</p>
      )}
      {[...seen.values()].map((request) => (
        <Request key={request.id} request={request} isWaiting={waiting.has(request.id)} onError={setError} />
      ))}
      <Alert text={error ?? problem} />
    </>
  );
}

type RequestProps = { request: UserRequest; isWaiting: boolean; onError: (error: string | undefined) => void };

function Request({ request, isWaiting, onError }: RequestProps) {
  const [text, setText] = useState("");
  const [outcome, setOutcome] = useState<string>();
  const isOpen = isWaiting && !outcome;
  const asks = isQuestion(request);

  const button = (verdict: Verdict, label: string, done: string, look?: string) => {
    async function answer(event: MouseEvent) {
      // The first half of a double click may have been on the page that was here before.
      if (!isOpen || event.detail > 1) return;
      const reply = { id: request.id, verdict, text: asks && verdict === "once" ? text : null };
      const error = await call("answer", reply).then(() => undefined, String);
      if (!error) setOutcome(done);
      onError(error);
    }
    // Not `disabled`, which would drop the keyboard's focus.
    return (
      <button type="button" class={look} aria-disabled={!isOpen} aria-describedby={request.id} onClick={answer}>
        {label}
      </button>
    );
  };

  return (
    <section
      class={`card padded stack tight request ${isOpen ? "open" : ""}`}
      aria-label={asks ? "Question" : "Approval"}
    >
      <div id={request.id} class="stack tight">
        <h2>
          <Who request={request} />
        </h2>
        <p class="summary">
          <Foreign text={request.summary} />
        </p>
      </div>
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
      <div class="row">
        <p class="hint clipped" role="status">
          {outcome ??
            (!isWaiting ? "No longer waiting" : request.can_always && "Always covers this agent on this site.")}
        </p>
        <div class="buttons">
          {asks ? button("deny", "Decline", "Declined") : button("deny", "Deny", "Denied")}
          {request.can_always && button("always", "Always", "Always allowed. Revoke it under Sites.")}
          {asks ? button("once", "Done", "Answered", "primary") : button("once", "Allow once", "Allowed", "primary")}
        </div>
      </div>
    </section>
  );
}

function Who({ request }: { request: UserRequest }) {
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

/** Under every other page. It only leads to the requests, since it appears unasked and changes under the pointer. */
export function RequestBar({ requests, onOpen }: { requests: UserRequest[]; onOpen: () => void }) {
  const [first] = requests;
  if (!first) return null;
  return (
    <section class="row request-bar" aria-label="Waiting for you">
      <Icon name="requests" />
      <div role="alert">
        <p class="clipped">
          <Who request={first} />
        </p>
        <p class="clipped hint">
          <Foreign text={first.summary} />
        </p>
      </div>
      <button type="button" class="primary" onClick={onOpen}>
        Review {count(requests.length, "request")}
      </button>
    </section>
  );
}
