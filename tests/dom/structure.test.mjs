// The blocks of a walk: headings, lists, tables, dialogs, and the order in which they are read.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { controlsIn, outlineOf } from "./support/items.mjs";
import { usePage } from "./support/use-page.mjs";

const page = usePage();

function eachReads(rows) {
  for (const [rule, html, outline] of rows) {
    test(rule, async () => {
      await page.load(html);
      assert.equal(outlineOf(await page.walk()), outline);
    });
  }
}

describe("text", () => {
  eachReads([
    ["headings have their level", "<h3>A</h3><p role=heading aria-level=5>B</p>", "heading:3(A) heading:5(B)"],
    ["inline elements are joined", "<p>un<b>believ</b>able<br>news</p>", "unbelievable / news"],
    ["boxes side by side are words", `<p><b style="display: inline-block">3</b>items</p>`, "3 items"],
    ["preserved line ends are breaks", `<p style="white-space: pre-line">a\nb</p>`, "a / b"],
    ["code and quotes are marked", "<pre>a</pre><blockquote>b</blockquote>", "code(a) quote(b)"],
    [
      "a page's header is an aside, and an article's is not",
      "<header>A</header><main><header>B</header></main><nav>C</nav>",
      "aside(A) main(B) aside(C)",
    ],
    ["an image gives its alternative text", `<img alt=Cat width=9 height=9><img alt="" width=9>`, "<image Cat>"],
    ["a progress bar gives its numbers", "<progress value=3 max=8></progress>", "3/8"],
    ["a frame is left to its own walk", "<iframe title=Map srcdoc=Inside></iframe>", "<frame Map>"],
    ["a label is told apart from other text", "<label>Age <input></label>", "<label Age>[textbox Age]"],
    [
      "a shadow tree is read in the order of its slots",
      `<div><template shadowrootmode=closed><slot name=b></slot> and <slot name=a></slot> or <slot>none</slot>
      </template><i slot=a>A</i><i slot=b>B</i></div>`,
      "B and A or none",
    ],
    [
      "the rows of a virtual list are read from the top down",
      [60, 0, 30].map((top) => `<div style="position: absolute; top: ${top}px">at${top}</div>`).join(""),
      "at0 at30 at60",
    ],
  ]);
});

describe("lists", () => {
  eachReads([
    ["lists nest", "<ul><li>A<ul><li>B</ul></ul>", "list(item(A list(item(B))))"],
    [
      "numbers follow start and value",
      "<ol start=4><li>A<li value=9>B<li>C</ol>",
      "list(item:4(A) item:9(B) item:10(C))",
    ],
    ["a reversed list counts down", "<ol reversed><li>A<li>B</ol>", "list(item:2(A) item:1(B))"],
    ["a list that shows no numbers has none", `<ol style="list-style: none"><li>A</ol>`, "list(item(A))"],
  ]);
});

describe("tables", () => {
  eachReads([
    [
      "a table has rows of cells",
      "<table><tr><th>Item<th>Price<tr><td><a href=/>Tea</a><td>3</table>",
      "table(row(cell(Item) cell(Price)) row(cell([link Tea]) cell(3)))",
    ],
    ["an empty cell holds its column", "<table><tr><td><td>B</table>", "table(row(cell() cell(B)))"],
    ["a hidden row is left out", "<table><tr hidden><td>A<tr><td>B</table>", "table(row(cell(B)))"],
    [
      "an ARIA grid is a table",
      "<div role=grid><div role=row><span role=rowheader>A</span><span role=gridcell>B</span></div></div>",
      "table(row(cell(A) cell(B)))",
    ],
    ["a row that lays out a page is no record", "<table><tr><td><h1>A</h1></table>", "table(cell(heading:1(A)))"],
    ["nor is a row of a presentational table", "<table role=presentation><tr><td>A</table>", "cell(A)"],
    [
      "a row that can be clicked keeps its cells",
      "<table><tr onclick=0><td>A<td>B</table>",
      "table(row([clickable A B] cell(A) cell(B)))",
    ],
  ]);

  test("a control's key follows the record's id, not the row's place", async () => {
    await page.load("<table><tr id=a data-id=7><td><button>Edit</button><tr id=b data-id=8><td><button>Edit</button>");
    const keys = async () => controlsIn(await page.walk()).map(({ key }) => key);
    const [first, second] = await keys();
    assert.notEqual(first, second);
    await page.evaluate("a.dataset.id = 8; b.dataset.id = 7");
    assert.deepEqual(await keys(), [second, first]);
  });
});

describe("dialogs", () => {
  eachReads([
    [
      "a modal dialog has its name",
      "<dialog id=d aria-label=Sure>A</dialog><script>d.showModal()</script>",
      "modal:Sure(A)",
    ],
    ["a dialog that blocks nothing is plain", "<dialog open aria-label=Sure>A</dialog>", "A"],
    [
      "a panel over a dimmed page is a modal",
      `<div style="position: fixed; inset: 0; background: #0008"></div>
      <div style="position: fixed; inset: 40%; background: white"><button>OK</button></div>`,
      "modal:([button OK])",
    ],
  ]);
});

test("a walk past the limit on depth is cut, and goes on with the rest", async () => {
  await page.load(`<div id=deep></div><p>Rest</p><script>
    let inner = deep;
    for (let depth = 0; depth < 700; depth++) inner = inner.appendChild(document.createElement("span"));
    inner.append("Bottom")</script>`);
  const walk = await page.walk();
  assert.deepEqual([walk.cut, outlineOf(walk)], ["depth", "Rest"]);
});
