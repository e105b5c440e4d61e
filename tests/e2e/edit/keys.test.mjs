// Text is sent once, keys go only where they were aimed, and a value keeps its meaning.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { form } from "../../support/forms.mjs";
import { until, useRig } from "../../support/index.mjs";

const on = useRig();

describe("an input that passes its text on", () => {
  for (const tag of ["textarea", "input"]) {
    test(`gets it once, as a ${tag}`, async () => {
      const tab = await on.agent.open(`<${tag} id=sink aria-label=Prompt></${tag}><pre id=out></pre><script>
        sink.oninput = () => { out.append(sink.value); sink.value = "" };
        sink.onkeydown = (event) => { if (event.key === "Enter") { event.preventDefault(); hit(out.textContent) } }</script>`);
      const reply = await tab.must("type_text", { target: "text=Prompt", text: "rm -r build/x", submit: true });
      await on.site.saw("rm -r build/x");
      assert.match(reply, /cannot be checked/);
    });
  }

  test("is typed into though it has no size, and the reply does not say that nothing changed", async () => {
    const tab = await on.agent.open(`<div style="width:0;height:0;overflow:hidden"><div contenteditable aria-label=Cell
      style="width:0;height:0" oninput="hit(textContent)"></div></div>`);
    const reply = await tab.must("type_text", { target: "text=Cell", text: "Pen" });
    await on.site.saw("Pen");
    assert.match(reply, /cannot be checked/);
    assert.doesNotMatch(reply, /no change/);
  });
});

describe("an editor of no known kind, whose textarea lies under its lines", () => {
  const EDITOR = `<div id=frame style="position:relative;width:700px;height:400px;overflow:hidden">
    <textarea id=input aria-label=Code style="position:absolute;width:300px;height:18px"></textarea>
    <div id=lines style="position:absolute;inset:0;background:#fff;font:14px/20px monospace"></div></div><script>
    const rows = Array.from({ length: 60 }, (_, n) => "row " + n); let caret = 0, first = 0;
    const draw = () => (lines.innerHTML = rows.slice(first, first + 10).map((row) => "<div>" + row + "</div>").join(""));
    input.onkeydown = (event) => { if (event.ctrlKey && event.key === "End") { event.preventDefault(); caret = rows.length - 1 } };
    input.oninput = () => { rows[caret] += input.value; input.value = ""; hit(rows[caret]); draw() };
    frame.onwheel = (event) => { event.preventDefault(); first = Math.max(0, Math.min(50, first + Math.round(event.deltaY / 20))); draw() };
    draw()</script>`;

  test("says that it is partial, takes an append at its end, and refuses a replace", async () => {
    const tab = await on.agent.open(EDITOR);
    assert.match(tab.opening, /^note: partial read: the editor "Code"/m);
    assert.match(await tab.must("type_text", { target: "text=Code", append: true, text: "!" }), /cannot be checked/);
    await on.site.saw("row 59!");
    assert.equal(
      (await tab.call("type_text", { target: "text=Code", replace: "row 3", text: "x" })).code,
      "not_actionable",
    );
  });

  test("is collected to its last line", async () => {
    const tab = await on.agent.open(EDITOR);
    const reply = await tab.must("scroll", { target: "css=#lines", collect: true });
    assert.deepEqual(
      reply.match(/row \d+/g),
      Array.from({ length: 60 }, (_, n) => `row ${n}`),
    );
  });
});

describe("typing stops, and says how far it got", () => {
  const page = (interruption) => `<input id=city aria-label=City oninput="if (value === 'Lisbon') { ${interruption} }">
    <textarea id=draft oninput="hit('draft')"></textarea><dialog id=ask><button onclick="hit('discarded')">Discard</button></dialog>
    <iframe id=inner srcdoc="<input autofocus oninput=parent.hit('frame')>"></iframe><button onclick="hit(city.value)">Report</button>`;

  for (const [what, interruption, why] of [
    ["a dialog opens", "ask.showModal(); hit(value)", "a dialog opened"],
    ["the focus moves", "draft.focus(); hit(value)", "moved the focus"],
    [
      "the focus moves into a frame",
      "inner.contentDocument.querySelector('input').focus(); hit(value)",
      "moved the focus",
    ],
    ["the browser's own dialog opens", "hit(value); confirm('Sure?')", "a dialog opened"],
  ]) {
    test(`when ${what}`, async () => {
      const tab = await on.agent.open(page(interruption));
      const { text, failed } = await tab.call("type_text", {
        target: "text=City",
        text: "Lisbon old town",
        submit: true,
      });
      assert.ok(failed && text.includes("after 6 of 15 characters") && text.includes(why), text);
      await tab.call("handle_dialog", { accept: false });
      await on.site.saw("Lisbon");
      assert.deepEqual(on.site.hits, ["Lisbon"]);
    });
  }

  test("in a sequence of keys, which Tab may lead on", async () => {
    const tab = await on.agent.open(
      `<input aria-label=A oninput="hit('A ' + value)"><input oninput="hit('B ' + value); c.focus()"><input id=c oninput="hit('C')">`,
    );
    const { text } = await tab.call("press_key", { target: "text=A", key: "x Tab y z" });
    assert.match(text, /^not_actionable: the page moved the focus .*z was not pressed.*pressed y$/s);
    await on.site.saw("B y");
    assert.deepEqual(on.site.hits.toSorted(), ["A x", "B y"]);
  });
});

test("an agent does not take the focus from a user who is typing", async () => {
  const url = on.site.page(`<input id=mine><input aria-label=Other oninput="hit(value)"><button>Go</button>`);
  const user = await on.rig.browser.openAsUser(url);
  const tab = await on.agent.userTab(url);
  await tab.read();
  await user.evaluate("mine.focus()");

  for (const [tool, args] of [
    ["type_text", { target: "text=Other", text: "x" }],
    ["click", { target: "text=Go" }],
    ["press_key", { key: "x" }],
  ]) {
    // The user goes on typing for as long as the call runs.
    await user.type("a");
    let reply;
    tab.call(tool, args).then((answer) => {
      reply = answer;
    });
    await until(() => user.type("a").then(() => reply));
    assert.match(reply.text, /^tab_busy: the user is typing/);
  }

  assert.match(await user.evaluate("document.activeElement.value"), /^a+$/);
  assert.deepEqual(on.site.hits, []);
});

describe("a value that would change its meaning is not submitted", () => {
  test("a number input is not given a comma", async () => {
    const tab = await on.agent.open(form("<input name=a type=number step=any aria-label=Price value=3>"));
    const { text } = await tab.call("type_text", { target: "text=Price", text: "12,50", submit: true });
    assert.match(text, /^bad_request: .*decimal point/);
    await tab.must("click", { target: "text=Send" });
    await on.site.saw(["3"]);
    assert.equal(on.site.hits.length, 1);
  });

  test("nor is a text area that took nothing", async () => {
    const tab = await on.agent.open(
      form(`<textarea name=a aria-label=Reason onbeforeinput="return false"></textarea>`),
    );
    const reply = await tab.call("fill_form", {
      fields: [{ target: "text=Reason", value: "Late" }],
      submit: "text=Send",
    });
    assert.match(reply.text, /^not_actionable: .*nothing was submitted/);
    assert.deepEqual(on.site.hits, []);
  });

  test("a mask that drops the comma gets its earlier value back", async () => {
    const tab = await on.agent.open(
      form(`<input name=a aria-label=Price value=3 oninput="value = value.replace(/\\D/g, '')">`),
    );
    const { text } = await tab.call("fill_form", {
      fields: [{ target: "text=Price", value: "12,50" }],
      submit: "text=Send",
    });
    assert.match(
      text,
      /^not_actionable: .* made "1250" of the text\. It has its earlier value again\. Nothing was submitted/,
    );
    await tab.must("click", { target: "text=Send" });
    await on.site.saw(["3"]);
    assert.equal(on.site.hits.length, 1);
  });
});

for (const event of ["keyup", "pointerup"]) {
  test(`a slider that commits on ${event} is committed`, async () => {
    const tab = await on.agent.open(`<input type=range aria-label=Limit value=20 on${event}="hit(+value)">`);
    for (const value of [70, 0]) {
      await tab.must("fill_form", { fields: [{ target: "text=Limit", value }] });
      await on.site.saw(value);
    }
    assert.deepEqual(on.site.hits, [70, 0]);
  });
}

test("the wheel reaches a canvas at the point that is given", async () => {
  const tab = await on.agent.open(
    `<body style="margin:0;height:3000px"><canvas width=400 height=200 onwheel="event.preventDefault(); hit([event.clientX, event.deltaY])"></canvas>`,
  );
  assert.match(await tab.must("scroll", { target: "at=50,60", direction: "up" }), /^turned the wheel over a canvas/);
  await on.site.saw([50, -200]);
});
