// Nothing on this page may move while it is open: the pointer may be on its way to an Allow. So a request that has
// gone keeps its place and its size, a new one goes at the end, and a failure shows below them all. One whose words
// have changed counts as a new one.
import { useRef, useState } from "preact/hooks";
import type { UserRequest } from "../app.gen.ts";
import type { View } from "../backend.ts";
import { Icon } from "../parts/icon.tsx";
import { RequestCard, Who } from "../parts/request.tsx";
import { Alert, count, Foreign, Heading } from "../parts/text.tsx";

const wordsOf = (request: UserRequest) => JSON.stringify({ ...request, picture: request.picture !== null });

export function Requests({ view }: { view: View }) {
  const { items, problem } = view.requests;
  const seen = useRef(new Map<string, UserRequest>()).current;
  const [, redraw] = useState({});
  const [error, setError] = useState<string>();
  const waiting = new Map(items.map((request) => [wordsOf(request), request]));
  for (const [words, request] of waiting) seen.set(words, request);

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
      {[...seen].map(([words, request]) => (
        <RequestCard key={words} request={request} isWaiting={waiting.has(words)} onError={setError} />
      ))}
      <Alert text={error ?? problem} />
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
