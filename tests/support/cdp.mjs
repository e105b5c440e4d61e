// The DevTools protocol over --remote-debugging-pipe: JSON messages, each ended by a NUL.
const DEADLINE_MS = 60_000;

/** Returns `send(method, params, sessionId)`. */
export function cdpOver(toBrowser, fromBrowser) {
  const waiting = new Map();
  let lastId = 0;
  let unfinished = "";
  let closed = false;

  const close = () => {
    closed = true;
    for (const settle of waiting.values()) settle({ error: { message: "the browser has gone" } });
  };
  toBrowser.on("error", close);
  fromBrowser.on("error", close).on("close", close);
  fromBrowser.setEncoding("utf8").on("data", (chunk) => {
    const messages = (unfinished + chunk).split("\0");
    unfinished = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) waiting.get(message.id)?.(message);
  });

  return (method, params = {}, sessionId = undefined) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      const timer = setTimeout(() => settle({ error: { message: "no answer" } }), DEADLINE_MS);
      const settle = ({ result, error }) => {
        clearTimeout(timer);
        waiting.delete(id);
        if (error) reject(new Error(`${method}: ${error.message}`));
        else resolve(result);
      };
      waiting.set(id, settle);
      if (closed) close();
      else toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
}
