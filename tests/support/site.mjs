// A loopback site whose pages tell the test, through hit(), what happened in them.
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";

const DEADLINE_MS = 20_000;
const HEAD = `<meta charset="utf-8"><link rel="icon" href="data:,"><script src="/hit.js"></script>`;
// Bound early, as a page may replace fetch. keepalive lets a report outlive its page.
const HIT_SCRIPT = `{
  const send = fetch.bind(window);
  window.hit = (value) =>
    void send("/hit", { method: "POST", mode: "no-cors", keepalive: true, body: JSON.stringify({ value }) });
}`;
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

export async function startSite() {
  const site = new Site();
  await site.listen();
  return site;
}

class Site {
  /** Every value that a page has passed to hit(), in order of arrival. */
  hits = [];
  #arrivals = new EventEmitter().setMaxListeners(0);
  #routes = new Map();
  #folders = new Map();
  #pages = 0;
  #server = createServer((request, response) => this.#answer(request, response));

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.route("/hit.js", (_, response) => response.writeHead(200, { "content-type": TYPES[".js"] }).end(HIT_SCRIPT));
    this.route("/hit", async (request, response) => {
      this.hits.push((await json(request)).value);
      this.#arrivals.emit("hit");
      response.writeHead(204).end();
    });
  }

  /** To the browser, "localhost" and each name under .test is another site. */
  url(path, host = "127.0.0.1") {
    return `http://${host}:${this.#server.address().port}${path}`;
  }

  /** Serves `path` with `handler(request, response)`, and returns its URL. */
  route(path, handler) {
    this.#routes.set(path, handler);
    return this.url(path);
  }

  /** Publishes a page, and returns its URL. */
  page(html, { host, headers, status = 200, doctype = true } = {}) {
    // Of one width, so that no page's URL is the start of another's.
    const path = `/page${String(++this.#pages).padStart(4, "0")}`;
    const body = `${doctype ? "<!doctype html>" : ""}${HEAD}${html}`;
    this.route(path, (_, response) =>
      response.writeHead(status, { "content-type": TYPES[".html"], ...headers }).end(body),
    );
    return this.url(path, host);
  }

  serveFolder(prefix, dir) {
    this.#folders.set(prefix.replace(/\/?$/, "/"), dir);
  }

  /** Resolves once a page has reported `value`. */
  async saw(value) {
    const signal = AbortSignal.timeout(DEADLINE_MS);
    while (!this.hits.some((hit) => isDeepStrictEqual(hit, value))) {
      if (signal.aborted) {
        throw new Error(`no page reported ${JSON.stringify(value)}; the hits are ${JSON.stringify(this.hits)}`);
      }
      await once(this.#arrivals, "hit", { signal }).catch(() => {});
    }
  }

  forget() {
    this.hits.length = 0;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request, response) {
    const { pathname } = new URL(request.url, "http://site");
    try {
      const handler = this.#routes.get(pathname);
      await (handler ? handler(request, response) : this.#sendFile(pathname, response));
    } catch (error) {
      // A page that closes in mid-request is no fault of the handler's.
      if (error.code !== "ECONNRESET") throw error;
    }
  }

  async #sendFile(pathname, response) {
    const [prefix, dir] = [...this.#folders].find(([prefix]) => pathname.startsWith(prefix)) ?? [];
    const body = dir && (await readFile(join(dir, pathname.slice(prefix.length))).catch(() => undefined));
    if (!body) return response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "application/octet-stream" }).end(body);
  }
}
