// The user on the page that asks for one optional permission, and in Chrome's prompt. It needs a headed rig.
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { attach } from "./extension-page.mjs";
import { confirmInChrome } from "./toolbox.mjs";
import { until } from "./until.mjs";

/** Asks the rig's one host for the page, as the app does. */
export async function offerPermission(rig, name) {
  const folder = join(rig.env.TABREIN_HOME, "sockets");
  const [file] = readdirSync(folder).filter((file) => file.endsWith(".sock"));
  const message = Buffer.from(JSON.stringify({ id: 1, body: { offer_permission: { name } } }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);
  const socket = connect(join(folder, file));
  socket.write(Buffer.concat([length, message]));
  await once(socket, "data");
  socket.destroy();
}

/** Waits for the page about `name`, such as "downloads", to come up. */
export const permissionPage = (browser, name) => attach(browser, `permission.html?name=${name}`);

/**
 * Waits for that page, presses Allow, and answers Chrome's prompt with Allow or, if `allow` is false, with Escape.
 * Resolves to the page, with `close()`, once it tells the outcome. It works in either language.
 */
export async function answerPermission(rig, name, { allow = true, browser = rig.browser } = {}) {
  const page = await permissionPage(browser, name);
  const textOf = (id) => page.evaluate(`document.getElementById("${id}")?.innerText`);
  await until(() => page.evaluate("document.getElementById('ask')?.hidden === false"));
  const isAnswered = allow ? () => page.evaluate("document.getElementById('ask').hidden") : () => textOf("outcome");
  await confirmInChrome(rig, page, await textOf("allow"), [allow ? "Tab" : "Escape"], isAnswered);
  return { ...page, close: () => browser.closePage(page.targetId) };
}
