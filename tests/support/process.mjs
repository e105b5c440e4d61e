// Child processes that a test can rely on ending.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

const RUN_LIMIT_MS = 120_000;

/** Runs a program to its end. */
export async function run(program, args, options) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], timeout: RUN_LIMIT_MS, ...options });
  const [[status], stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr };
}

/** Starts a program in a process group of its own, so that `stop` also ends whatever it has started. */
export async function start(program, args, options) {
  const child = spawn(program, args, { stdio: "ignore", detached: true, ...options });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const signal = (name) => {
    try {
      process.kill(-child.pid, name);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  };
  const kill = () => signal("SIGKILL");
  process.once("exit", kill);
  return {
    child,
    exited,
    async stop(name = "SIGKILL") {
      if (!process.listeners("exit").includes(kill)) return;
      signal(name);
      await exited;
      kill();
      process.off("exit", kill);
    },
  };
}

process.setMaxListeners(0);
// By default a signal ends Node without its exit handlers, and the groups would live on.
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => process.exit(1));
