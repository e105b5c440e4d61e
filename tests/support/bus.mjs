import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { start } from "./process.mjs";

// With no service folders, the bus starts nothing that would outlive a test.
const BUS_CONFIG = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
  <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

/** A session bus that ends with the rig. Resolves to its address. */
export async function startBus(rig) {
  writeFileSync(join(rig.home, "bus.conf"), BUS_CONFIG);
  const options = { env: rig.env, cwd: rig.home, stdio: ["ignore", "pipe", "ignore"] };
  const bus = await start("dbus-daemon", ["--config-file=bus.conf", "--nofork", "--print-address"], options);
  rig.onClose(() => bus.stop("SIGTERM"));
  const { value: address } = await createInterface({ input: bus.child.stdout })[Symbol.asyncIterator]().next();
  if (!address) throw new Error("dbus-daemon ended without an address");
  return address;
}
