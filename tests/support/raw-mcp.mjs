// `tabrein mcp` line by line, for what the SDK cannot send.
import { createInterface } from "node:readline";
import { start } from "./process.mjs";

export async function startRawMcp(rig) {
  const server = await start(rig.binary, ["mcp"], { env: rig.env, stdio: ["pipe", "pipe", "inherit"] });
  rig.onClose(() => server.stop());
  const lines = createInterface({ input: server.child.stdout })[Symbol.asyncIterator]();
  const write = (line) => server.child.stdin.write(`${line}\n`);
  let lastId = 0;

  /** Sends a line as it is, if there is one, and gives the next message. */
  async function exchange(line) {
    // Ending a silent server turns a hang into the error below.
    const deadline = setTimeout(() => server.stop(), 60_000);
    if (line !== undefined) write(line);
    const { value, done } = await lines.next();
    clearTimeout(deadline);
    if (done) throw new Error(`the server did not answer ${line}`);
    return JSON.parse(value);
  }

  return {
    exchange,
    request: (method, params) => exchange(JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params })),
    notify: (method) => write(JSON.stringify({ jsonrpc: "2.0", method })),
    /** Closes the server's input, and gives its exit code. */
    async end() {
      server.child.stdin.end();
      return (await server.exited)[0];
    },
  };
}
