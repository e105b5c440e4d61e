// An MCP server as its client sees it, with a meter on every call.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const CALL_LIMIT_MS = 120_000;

export async function connect(launch) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ ...launch, stderr: "ignore" });
  await client.connect(transport);
  return new Server(client, transport.pid);
}

class Server {
  #calls = [];
  /** The picture in the last reply that had one. */
  image;

  constructor(client, pid) {
    this.client = client;
    this.pid = pid;
  }

  /** The reply's text. A failure is thrown. */
  async call(name, args = {}) {
    const start = performance.now();
    const { content, isError } = await this.client.callTool({ name, arguments: args }, undefined, {
      timeout: CALL_LIMIT_MS,
    });
    const ms = performance.now() - start;
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    this.#calls.push({ name, ms, text });
    if (isError) throw new Error(`${name} failed: ${text.slice(0, 400)}`);
    this.image = content.find((part) => part.type === "image") ?? this.image;
    return text;
  }

  /** What the calls of `work` cost. The time between them is the bench's own, and is left out. */
  async metered(work) {
    this.#calls = [];
    await work();
    const calls = this.#calls;
    this.#calls = [];
    return { ms: calls.reduce((sum, { ms }) => sum + ms, 0), replies: calls.map(({ text }) => text) };
  }
}
