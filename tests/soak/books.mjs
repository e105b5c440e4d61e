// What the pages' server saw, beside what the agents were told.

export class Books {
  /** By the id of a write: the pages that reported it. */
  #seen = new Map();
  /** By the id of a write: its page, and whether the agent was told `done`, `unknown` or `failed`. */
  #told = new Map();
  #site;

  constructor(site) {
    this.#site = site;
    site.route("/write", (request, response) => {
      const { page, id } = Object.fromEntries(new URL(request.url, "http://site").searchParams);
      this.#seen.set(id, [...(this.#seen.get(id) ?? []), page]);
      response.writeHead(204).end();
    });
  }

  /** The request is synchronous, so a write that has been acknowledged has been counted. */
  page(name, host) {
    const send = `const request = new XMLHttpRequest();
      request.open("POST", "/write?page=${name}&id=" + entry.value, false); request.send();
      last.textContent = "Last: " + entry.value; event.preventDefault()`;
    const html = `<title>${name}</title><h1>Page ${name}.</h1>
      <form onsubmit='${send}'><label>Entry <input id=entry autocomplete=off></label> <button>Add</button></form><p id=last>`;
    return this.#site.page(html, { host });
  }

  note(id, page, told, replies) {
    this.#told.set(id, { page, told, replies: replies.map(({ text }) => text) });
  }

  audit() {
    const writes = [...this.#told].map(([id, entry]) => ({ id, ...entry, pages: this.#seen.get(id) ?? [] }));
    const those = (isIt) => writes.filter(isIt);
    return {
      counts: {
        writes: writes.length,
        done: those(({ told }) => told === "done").length,
        failed: those(({ told }) => told === "failed").length,
        outcome_unknown: those(({ told }) => told === "unknown").length,
        "of those, had run": those(({ told, pages }) => told === "unknown" && pages.length > 0).length,
      },
      faults: {
        "repeated writes": those(({ pages }) => pages.length > 1),
        "writes to a wrong tab": those(({ page, pages }) => pages.some((other) => other !== page)),
        "silent losses": those(({ told, pages }) => told === "done" && pages.length === 0),
        "writes that ran though refused": those(({ told, pages }) => told === "failed" && pages.length > 0),
        "writes that no agent made": [...this.#seen.keys()].filter((id) => !this.#told.has(id)),
      },
    };
  }
}
