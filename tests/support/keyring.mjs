import { once } from "node:events";
import { text } from "node:stream/consumers";
import { startBus } from "./bus.mjs";
import { run, start } from "./process.mjs";
import { until } from "./until.mjs";

/** An unlocked gnome-keyring, on the given session bus or on a new one that becomes the rig's. */
export async function startKeyring(rig, bus) {
  if (!bus) rig.env.DBUS_SESSION_BUS_ADDRESS = await startBus(rig);
  const env = { ...rig.env, DBUS_SESSION_BUS_ADDRESS: bus ?? rig.env.DBUS_SESSION_BUS_ADDRESS };
  const options = { env, stdio: ["pipe", "ignore", "ignore"] };
  const daemon = await start("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], options);
  rig.onClose(() => daemon.stop("SIGTERM"));
  daemon.child.stdin.end("the keyring's own password");
  const service = [
    "--dest=org.freedesktop.secrets",
    "/org/freedesktop/secrets",
    "org.freedesktop.Secret.Service.ReadAlias",
  ];
  await until(async () =>
    (await run("dbus-send", ["--print-reply", ...service, "string:default"], { env })).stdout.includes("login"),
  );
  return daemon;
}

/** `tabrein secret set`, with the value on standard input. */
export async function setSecret(rig, name, site, value) {
  const { child } = await start(rig.binary, ["secret", "set", name, "--site", site], { env: rig.env, stdio: "pipe" });
  child.stdin.end(`${value}\n`);
  const [[status], stderr] = await Promise.all([once(child, "close"), text(child.stderr), text(child.stdout)]);
  return { status, stderr };
}
