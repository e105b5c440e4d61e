// A private X display with a window manager, without which no window would ever have the focus.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { start } from "./process.mjs";
import { until } from "./until.mjs";

export async function startDisplay(env) {
  const server = await start("Xvfb", ["-displayfd", "3", "-screen", "0", "1440x1000x24", "-nolisten", "tcp"], {
    env,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  let manager;
  const stop = async () => {
    await manager?.stop();
    // Killed outright, it would leave its socket behind.
    await server.stop("SIGTERM");
  };
  try {
    const { value: number } = await createInterface({ input: server.child.stdio[3] })[Symbol.asyncIterator]().next();
    if (!number) throw new Error("Xvfb ended without opening a display");
    const name = `:${number}`;
    manager = await start("openbox", ["--startup", "touch openbox-ready"], {
      env: { ...env, DISPLAY: name },
      cwd: env.HOME,
    });
    await until(() => existsSync(join(env.HOME, "openbox-ready")));
    return { name, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
