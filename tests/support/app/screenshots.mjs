// Photographs every screen of the real app, light and dark. Usage: node tests/support/app/screenshots.mjs FOLDER
// It needs what the tests need, a built app, and `trayer` to stand in for a desktop's panel.
import { mkdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { startKeyring } from "../keyring.mjs";
import { run, start } from "../process.mjs";
import { until } from "../until.mjs";
import { startDesktop } from "./desktop.mjs";
import { INVOICES } from "./requests.mjs";
import { installUsersBrowser } from "./users-browser.mjs";
import { KEYS } from "./window.mjs";

/** Nothing tells of a frame having reached the X server. */
const PAINT_MS = 700;

const folder = process.argv[2];
if (!folder) throw new Error("Name the output folder: node tests/support/app/screenshots.mjs FOLDER");
mkdirSync(folder, { recursive: true });

for (const theme of ["light", "dark"]) {
  const desktop = await startDesktop();
  try {
    await photograph(desktop, theme);
  } finally {
    await desktop.rig.close();
  }
}

async function photograph(desktop, theme) {
  const { rig } = desktop;
  // Tabrein's default place in a home with a plain name, so that paths and snippets read as a user's do.
  desktop.env.HOME = join(tmpdir(), "ada");
  symlinkSync(rig.home, desktop.env.HOME);
  rig.onClose(() => unlinkSync(desktop.env.HOME));
  rig.env.TABREIN_HOME = join(desktop.env.HOME, ".tabrein");
  delete desktop.env.TABREIN_HOME;
  const panel = await start("trayer", [], { env: desktop.env });
  rig.onClose(panel.stop);
  const browser = await installUsersBrowser(desktop);
  for (const file of [".claude.json", ".cursor/mcp.json", ".config/Code/User/mcp.json"]) desktop.write(file, "{}\n");
  const { window } = await desktop.driveApp({ GTK_THEME: `Adwaita:${theme}` });
  const take = async (name, text) => {
    await window.shows(text);
    await rig.xdotool("mousemove", "0", "900");
    const file = join(folder, `${name}-${theme}.png`);
    const id = await until(async () => (await desktop.windows())[0]);
    // The browser's notifications take the lower right corner.
    await rig.xdotool("windowmove", id, "0", "0", "windowactivate", "--sync", id);
    await pause(PAINT_MS);
    await run("import", ["-window", id, "-strip", "+dither", "-colors", "255", `PNG8:${file}`], { env: rig.env });
  };

  await take("welcome", "Set up Tabrein");
  await window.click("Set up Tabrein");
  await take("extension", "Waiting for the extension");
  await browser.opened();
  await browser.loadUnpacked(await until(() => desktop.clipboard()));
  await window.click("Connect Claude Code");
  await take("connect", "Disconnect");
  const agent = await rig.agent("claude-code");
  const tab = await agent.open(INVOICES, { host: "billing.test" });
  await window.click("Choose its sites");
  await take("presets", "No site yet");
  await window.click("Make a test call");
  await take("test-call", "It works");
  await window.click("Finish");
  await window.click("Check again");
  await take("health", "Every link holds");
  rmSync(join(rig.home, ".config/chromium/NativeMessagingHosts"), { recursive: true });
  await take("health-broken", "1 link to mend");
  await window.click("Fix Registration");
  await window.click("Agents");
  await take("agents", "mcpServers");
  await window.click("Privacy");
  await window.click("Mask email addresses");
  await window.type("New pattern", `INV-\\d+${KEYS.enter}`);
  await window.shows("INV-", "Your patterns");
  await take("privacy", "<redacted:email>");
  await window.type("New pattern", `order-(${KEYS.enter}`);
  await take("privacy-error", "Not added");
  await window.click("Actions");
  await take("actions", "Tokens in a reply");
  await window.click("Requests");
  await take("requests-empty", "Nothing waiting");
  const paying = tab.call("click", { target: "css=#pay1042" });
  await take("requests", "1 request waiting");
  const asking = tab.call("ask_user", {
    message: "The bank wants a code from your phone. Please enter it in the tab.",
  });
  await window.shows("2 requests waiting");
  await window.click("Activity");
  await take("activity", "open_tab");
  await window.click("Review 2 requests");
  await window.click("Always allow");
  await window.click("Decline");
  await Promise.all([paying, asking]);
  await take("requests-answered", "Nothing waiting");
  await window.click("Sites");
  await window.click("Ask me first");
  await window.type("Site to block", `*.bank.example${KEYS.enter}`);
  await window.shows("*.bank.example", "Blocked");
  await window.evaluate(() => named("Grants").scrollIntoView());
  await take("sites", "until you revoke it");
  await window.type("Site to read", `example.*.com${KEYS.enter}`);
  await take("sites-error", "Not added");
  await window.click("Tools");
  await window.click("upload_file");
  await window.click("read_performance");
  desktop.write("Documents/outbox/report.txt", "");
  await window.type("Folder to upload from", `~/Documents/outbox${KEYS.enter}`);
  await window.shows("~/Documents/outbox", "Upload folders");
  await take("tools", "run_javascript");
  await window.click("Secrets");
  await window.type("Name", "billing-login");
  await window.type("Its sites", "billing.test");
  await window.type("Value", `made-up value${KEYS.enter}`);
  await take("secrets-error", "Not stored");
  await startKeyring(rig, desktop.env.DBUS_SESSION_BUS_ADDRESS);
  await window.click("Store");
  await take("secrets", "Remove");
  await window.click("General");
  await take("general", "Start at login");
  await window.click("Uninstall…");
  await take("uninstall", "Uninstall Tabrein?");
}
