// Requests for the tests and the screenshots of the app and the panel.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const row = (number, payee, amount) =>
  `<tr><td>Invoice ${number}<td>${payee}<td>${amount}<td><button id=pay${number} onclick="hit(${number})">Pay</button>`;
const STYLE = `<style>body { font: 16px sans-serif; margin: 24px } td, th { padding: 8px 16px; text-align: left }</style>`;

export const INVOICES = `<title>Open invoices</title>${STYLE}<h1>Open invoices</h1>
  <table><tr><th>Invoice<th>Payee<th>Amount<th></tr>
  ${row(1041, "Lumen Print", "48.00 EUR")}${row(1042, "Harbour Supplies", "120.00 EUR")}</table>`;

export const SHOP = `<button onclick="hit('Pay')">Pay</button><button onclick="hit('Wipe')">&lt;i>Wipe&lt;/i></button>`;

export const LETTER = `Dear Bo,\n\n${"The delivery has moved to Friday, and the price stays as we agreed. ".repeat(90)}\n\nYours, Ada`;

export const COMPOSER = `<title>New message</title>${STYLE}<form onsubmit="hit('sent'); return false">
  <p><label>To <input value="bo@harbour.test"></label>
  <p><label>Message <textarea rows=8 cols=60>${LETTER}</textarea></label>
  <p><button>Send</button></form>`;

/** Leaves one request waiting with exactly these words, by the file format that holds a request whole. */
export function storeRequest(rig, words) {
  const request = { id: "a1", agent: "ann", site: "shop.test", tool: "click", ...words };
  const entries = [{ request, key: "key", grants: [], expires: Math.floor(Date.now() / 1000) + 600 }];
  const file = join(rig.env.TABREIN_HOME, "state/requests.json");
  writeFileSync(`${file}.new`, JSON.stringify({ version: 1, entries }));
  renameSync(`${file}.new`, file);
}

export const HOSTILE_WORDS = {
  summary: 'click "<i>Pay</i>\u202e\u0007"',
  page: [{ label: "<i>To</i>\u2067", text: "<img src=x>\u200f\u202eevil\u{e0041}" }],
};
