// Nothing on this page may move while it is open: the pointer may be on its way to an Allow. So a request that has
// gone keeps its place and its size, a new one goes at the end, and a failure shows below them all. One whose words
// have changed counts as a new one.
import { useRef, useState } from "preact/hooks";
import type { UserRequest } from "../app.gen.ts";
import type { View } from "../backend.ts";
import { t } from "../messages.ts";
import { titleOf } from "../parts/agent.tsx";
import { Icon } from "../parts/icon.tsx";
import { RequestCard, Who } from "../parts/request.tsx";
import { Alert, Foreign, Heading } from "../parts/text.tsx";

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
      <Heading title={t("page-requests")} lead={t("requests-lead", { count: waiting.size })}>
        <button type="button" aria-disabled={seen.size === waiting.size} onClick={clear}>
          {t("requests-clear")}
        </button>
      </Heading>
      {seen.size === 0 && !problem && <p class="card empty">{t("requests-empty")}</p>}
      {[...seen].map(([words, request]) => (
        <RequestCard
          key={words}
          request={request}
          title={titleOf(view, request.agent)}
          isWaiting={waiting.has(words)}
          onError={setError}
        />
      ))}
      <Alert text={error ?? problem} />
    </>
  );
}

/** On every other page. It only leads to the requests, since it appears unasked and changes under the pointer. */
export function RequestBar({ view, onOpen }: { view: View; onOpen: () => void }) {
  const requests = view.requests.items;
  const [first] = requests;
  if (!first) return null;
  return (
    <section class="row request-bar" aria-label={t("requests-waiting")}>
      <Icon name="requests" />
      <div role="alert">
        <p>
          <Who request={first} title={titleOf(view, first.agent)} />
        </p>
        <p class="excerpt hint">
          <Foreign text={first.summary} />
        </p>
      </div>
      <button type="button" class="primary" onClick={onOpen}>
        {t("requests-review", { count: requests.length })}
      </button>
    </section>
  );
}
