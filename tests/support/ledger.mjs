// A page whose server counts its clicks, and can hold a click in the middle.
import { deferred } from "./deferred.mjs";

let ledgers = 0;

/**
 * The request is synchronous, so by the time a click is acknowledged the server has counted it, and while the server
 * holds it the page hangs.
 */
export function ledger(site, { host } = {}) {
  const path = `/ledger${++ledgers}`;
  const written = [];
  let gate;
  site.route(path, async (request, response) => {
    written.push(new URL(request.url, "http://site").searchParams.get("entry"));
    const held = gate;
    gate = undefined;
    held?.arrived.resolve();
    await held?.released.promise;
    response.writeHead(200, { "cache-control": "no-store" }).end();
  });
  const url = site.page(
    `<title>Ledger</title><script>function write_(entry) {
      const request = new XMLHttpRequest();
      request.open("POST", "${path}?entry=" + entry, false);
      request.send();
    }</script>${["Pay", "Ship", "Sign"].map((name) => `<button onclick="write_('${name}')">${name}</button>`).join(" ")}`,
    { host },
  );
  return {
    url,
    written,
    /** The next click gets no answer until `release`. */
    hold() {
      gate = { arrived: deferred(), released: deferred() };
      return { arrived: gate.arrived.promise, release: gate.released.resolve };
    },
  };
}
