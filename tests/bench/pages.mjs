// The pages that every tool works on.
export const PYTHON_MANUAL = "/usr/share/doc/python3.11-doc/html";

const FIRST = "Ada Bruno Carla Dmitri Elena Farid Grace Hugo Ines Jonas Keiko Liam Maya".split(" ");
const LAST = "Okafor Lindqvist Moreau Tanaka Silva Novak Haddad Brennan Kowalski Rossi Nguyen".split(" ");
const CITIES = "Lisbon Oslo Nairobi Osaka Quito Perth Tallinn".split(" ");

/** Each press shows a new number, so an old view cannot pass for the result. */
export const COUNTER = `<button id=count onclick="total.textContent = 'Pressed ' + ++this.value + ' times'" value=0>Count</button>
<p id=total>Not pressed yet</p>`;

export const SMALL = `<title>Files</title><nav><a href=/home>Home</a> <a href=/shared>Shared</a> <a href=/bin>Bin</a></nav>
<h1>Files</h1><p style="background:#0a0;padding:40px">Three files are shared with the team.</p>
<label>Filter <input></label> <label><input type=checkbox> Show hidden</label>${COUNTER}`;

export const FIELDS = [
  ["First name", "Ada"],
  ["Last name", "Okafor"],
  ["Email", "ada@example.test"],
  ["Company", "Harbour Works"],
  ["Job title", "Engineer"],
  ["Street", "12 Quay Road"],
  ["City", "Lisbon"],
  ["Region", "Estremadura"],
  ["Postal code", "1100-148"],
  ["Country", "Portugal"],
];

/** It listens to input as most forms do, posts its fields to /order, and shows what the server answers. */
export const FORM = `<title>Delivery</title><h1>Delivery</h1>
<form onsubmit="event.preventDefault(); fetch('/order', { method: 'POST', body: JSON.stringify([...new FormData(this)]) })
  .then((response) => response.text()).then((text) => { result.textContent = text })">
${FIELDS.map(([name]) => `<div><label>${name} <input name="${name}"></label></div>`).join("\n")}
<button>Send</button></form><p id=result></p><script>addEventListener("input", () => {})</script>`;

export const orderNumber = (row) => `A${10_000 + row}`;

export function table(rows) {
  const row = (_, at) =>
    `<tr><td>${orderNumber(at)}</td><td>${FIRST[at % FIRST.length]} ${LAST[at % LAST.length]}</td>` +
    `<td>${CITIES[at % CITIES.length]}</td><td>${(at * 37) % 900}.50</td><td><button>Edit</button></td></tr>`;
  return `<title>Orders</title><h1>Orders</h1>${COUNTER}<table>
<thead><tr><th>Order</th><th>Customer</th><th>City</th><th>Total</th><th></th></tr></thead>
<tbody>${Array.from({ length: rows }, row).join("\n")}</tbody></table>`;
}
