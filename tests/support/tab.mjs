import { cursorIn, refIn } from "./outline.mjs";

/** One agent's handle on a tab. */
export class Tab {
  #agent;

  constructor(agent, id, opening) {
    this.#agent = agent;
    this.id = id;
    /** What open_tab answered. */
    this.opening = opening;
  }

  call(tool, args) {
    return this.#agent.call(tool, { tab: this.id, ...args });
  }

  must(tool, args) {
    return this.#agent.must(tool, { tab: this.id, ...args });
  }

  read(args) {
    return this.must("read_page", args);
  }

  /** Every part of a reading, to the last cursor. */
  async readAll(args) {
    const parts = [await this.read(args)];
    for (let cursor = cursorIn(parts[0]); cursor; cursor = cursorIn(parts.at(-1))) {
      parts.push(await this.read({ cursor }));
    }
    return parts;
  }

  /** Reads the page, and gives the ref of its only such control. */
  async ref(role, name) {
    return refIn((await this.readAll()).join("\n"), role, name);
  }
}
