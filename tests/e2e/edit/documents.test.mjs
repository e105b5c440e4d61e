// Edits of rich text and long fields change what was asked, and nothing else. Each page reports its own model.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { inspectPicture } from "../../support/picture.mjs";

const on = useRig();

const reporting = (html) => `<div id=doc contenteditable aria-label=Body oninput="hit(innerHTML)">${html}</div>`;
const saved = () => on.site.hits.at(-1);
const RUNBOOK =
  '<p>The <b>runbook</b> for billing. See <a href="/board">the status board</a>.</p><p>A second paragraph.</p>';
const LOG = Array.from(
  { length: 40 },
  (_, n) => `Check queue ${n}. It waits ${n + 4} minutes. See https://a.test/q${n}?from=now`,
);
const longField = `<textarea id=t aria-label=Source oninput="hit(value)">${LOG.join("\n")}</textarea><button>Save</button>`;

for (const input of ["trusted", "dom"]) {
  describe(`with ${input} input`, () => {
    const open = async (html) => {
      await on.rig.set("input", input);
      return on.agent.open(html);
    };

    test("a line break reaches an editor that makes its own blocks at a key", async () => {
      const tab = await open(`<div id=doc contenteditable aria-label=Body><p>One.</p><p>Two.</p></div><script>
        const blocks = [...doc.children], save = () => hit(blocks.map((block) => block.textContent));
        doc.onkeydown = (event) => { if (event.key !== "Enter") return; event.preventDefault();
          blocks.push(doc.appendChild(document.createElement("p"))); blocks.at(-1).innerHTML = "<br>"; getSelection().collapse(blocks.at(-1), 0) };
        doc.oninput = save</script>`);
      await tab.must("type_text", { target: "text=Body", append: true, text: "\nThree." });
      await on.site.saw(["One.", "Two.", "Three."]);
    });

    test("where each block is editable on its own, a line break makes the next block", async () => {
      const tab = await open(`<div id=all><p contenteditable>First.</p><p contenteditable>Last.</p></div><script>
        all.onkeydown = (event) => { if (event.key !== "Enter" || event.shiftKey) return; event.preventDefault();
          const next = event.target.cloneNode(); event.target.after(next); next.focus() };
        all.oninput = () => hit([...all.children].map((block) => block.textContent))</script>`);
      await tab.must("type_text", { target: "text=First.", text: "One.\nTwo." });
      await on.site.saw(["One.", "Two.", "Last."]);
    });

    test("a line break does not send a chat message", async () => {
      const tab = await open(`<div id=box contenteditable aria-label=Message></div><script>
        box.onkeydown = (event) => { if (event.key === "Enter" && !event.shiftKey) { event.preventDefault(); hit(box.innerText) } }</script>`);
      await tab.must("type_text", { target: "text=Message", text: "Dear Mei,\nthanks.", submit: true });
      await on.site.saw("Dear Mei,\nthanks.");
      assert.equal(on.site.hits.length, 1);
    });

    test("a replace keeps the bold words and the link in its passage, and the spaces beside them", async () => {
      const tab = await open(reporting(RUNBOOK));
      const replace = "The runbook for billing. See the status board.";
      await tab.must("type_text", {
        target: "text=Body",
        replace,
        text: "Our runbook for payments. Open the status board.",
      });
      await on.site.saw(RUNBOOK.replace("The", "Our").replace("billing. See", "payments. Open"));
    });

    test("a paragraph, a cell or a line as target means that alone", async () => {
      const html =
        "<h1>Plan</h1><p id=p>Old.</p><table><tbody><tr><td>a</td><td id=c></td></tr></tbody></table><p>x1<br>x2</p>";
      const tab = await open(reporting(html));
      await tab.must("type_text", { target: "css=#p", text: "New words" });
      await tab.must("type_text", { target: "css=#c", text: "b" });
      await tab.must("type_text", { target: "text=x2", text: "y" });
      await on.site.saw(
        html
          .replace("Old.", "New words")
          .replace("<td id=c>", "<td id=c>b")
          .replace("x2", "y")
          .replace(/=(\w)>/g, '="$1">'),
      );
    });

    test("a mention stays one, in a replace and before an append", async () => {
      const mention = '<span contenteditable="false">@Mei Lin</span>';
      const tab = await open(reporting(`<p>Hi ${mention} please ask ${mention}</p>`));
      await tab.must("type_text", { target: "text=Body", replace: "Hi @Mei Lin please", text: "Dear @Mei Lin kindly" });
      await tab.must("type_text", { target: "text=Body", append: true, text: "." });
      await on.site.saw(`<p>Dear ${mention} kindly ask ${mention}.</p>`);
    });

    test("a frame that is an editor as a whole can be the target", async () => {
      const tab = await open(
        `<iframe id=f srcdoc="<body contenteditable oninput=parent.hit(innerText.trim())><p>Old</p>"></iframe>`,
      );
      await tab.must("type_text", { target: "css=#f", replace: "Old", text: "New" });
      await on.site.saw("New");
    });

    test("text replaces a document that ends in a rule", async () => {
      const tab = await open(
        `<div contenteditable aria-label=Body oninput="hit([innerText.trim(), querySelector('hr')])"><p>old</p><hr></div>`,
      );
      await tab.must("type_text", { target: "text=Body", text: "new" });
      await on.site.saw(["new", null]);
    });

    test("with no target, text goes in at the caret and clears nothing", async () => {
      const tab = await open(
        `<input aria-label=City value=Lis oninput="hit(value)">${reporting("<p>ab</p><p>cd</p>")}`,
      );
      assert.equal((await tab.call("type_text", { text: "x" })).code, "no_such_target");
      await tab.must("press_key", { target: "text=City", key: "Control+a" });
      await tab.must("type_text", { text: "bon" });
      await on.site.saw("Lisbon");
      await tab.must("press_key", { target: "text=Body", select: "c" });
      await tab.must("type_text", { text: "-" });
      await on.site.saw("<p>ab</p><p>c-d</p>");
    });
  });
}

describe("reading", () => {
  test("rich text keeps its structure in every mode, and its words can be aimed at", async () => {
    const tab = await on.agent.open(
      `${reporting(RUNBOOK)}<script>ondblclick = () => hit(String(getSelection()).trim())</script>`,
    );
    const read = (mode) => tab.read({ target: "text=Body", mode });
    assert.match(await read("outline"), /^The \*\*runbook\*\* for billing\. See \[e\d+ link "the status board"\]\.$/m);
    assert.match(await read("markdown"), /\[the status board\]\(http:\S+\/board\)/);
    assert.match(await read("html"), /<b>runbook<\/b>/);
    assert.match(await read("links"), /"the status board"\] http:\S+\/board/);
    await tab.must("click", { target: "text=second", count: 2 });
    await on.site.saw("second");
  });

  test("a long field does not push the rest of the page out of the first reply, and is read whole", async () => {
    const tab = await on.agent.open(longField);
    const parts = await tab.readAll();
    assert.match(parts[0], /lines are left out here.*button "Save"/s);
    assert.deepEqual(
      parts.join("\n").match(/Check queue \d+/g),
      LOG.map((line) => line.split(".")[0]),
    );
    assert.match(await tab.must("find", { query: "queue 33" }), /^\[e\d+ textbox\] Check queue 33\. .*\(line 34\)$/m);
  });

  test("a secret is masked across formatting, and the values setting masks all of an editor", async () => {
    const tab = await on.agent.open(
      reporting("<p>Key sk-ant-api03-<b>Zq7Rk2</b>Lm9Xw4Tb8Nc1Vd5Hs3Jf6Gp0</p><p>Plain words</p>"),
    );
    assert.match(tab.opening, /^Key <redacted:api_key>\**$/m);
    await on.rig.set("redaction.field_values", true);
    assert.doesNotMatch(await tab.read(), /Plain words/);
  });

  test("a screenshot covers only the masked passage of an editor", async () => {
    const tab = await on.agent.open(
      `<div contenteditable style="height:300px;background:#0a0"><p>Plan<p>See https://a.test/q?from=now</div>`,
    );
    const { green, grey } = await inspectPicture(on.rig.browser, (await tab.call("screenshot")).images[0], {
      green: [0, 170, 0],
      grey: [128, 128, 128],
    });
    assert.ok(grey.count > 200 && green.count > 50 * grey.count, JSON.stringify({ green, grey }));
  });
});

describe("a long field", () => {
  test("an edit far down shows its line alone, and a mask in the passage stays what it was", async () => {
    const tab = await on.agent.open(longField);
    const reply = await tab.must("type_text", {
      target: "text=Source",
      replace: "37 minutes. See https://a.test/q33?…",
      text: "15 minutes. Open https://a.test/q33?…",
    });
    await on.site.saw(LOG.join("\n").replace("37 minutes. See", "15 minutes. Open"));
    assert.deepEqual(reply.split("\n").slice(1), [
      "- Check queue 33. It waits 37 minutes. See https://a.test/q33?…",
      "+ Check queue 33. It waits 15 minutes. Open https://a.test/q33?…",
    ]);
  });

  test("a masked address is not written back", async () => {
    const tab = await on.agent.open(`<textarea aria-label=Notes oninput="hit(value)">Go</textarea>`);
    for (const text of ["https://a.test/edit#…", "see https://a.test/watch?… now"]) {
      for (const more of [{}, { append: true }, { replace: "Go" }]) {
        assert.match(
          (await tab.call("type_text", { target: "text=Notes", text, ...more })).text,
          /^bad_request: .*mask/,
        );
      }
    }
    await tab.must("type_text", { target: "text=Notes", text: "Really?…" });
    await on.site.saw("Really?…");
    assert.equal(on.site.hits.length, 1);
  });
});

describe("what the agent was not shown", () => {
  test("a paragraph that the user has added is not replaced until the agent has seen it", async () => {
    const url = on.site.page(reporting("<p>Draft</p><p><br></p>"));
    const user = await on.rig.browser.openAsUser(url);
    const tab = await on.agent.userTab(url);
    await tab.read();
    await user.evaluate("doc.focus(); getSelection().collapse(doc.lastChild, 0)");
    await user.type("Added by Mei");

    const refusal = await tab.call("type_text", { target: "text=Body", text: "Final" });

    assert.match(refusal.text, /^bad_request: .*were not shown.*:\nAdded by Mei$/s);
    assert.equal(await user.evaluate("doc.innerHTML"), "<p>Draft</p><p>Added by Mei</p>");
    await tab.must("type_text", { target: "text=Body", text: "Final" });
    await on.site.saw("<p>Final</p>");
  });

  test("a link, a picture or hidden text goes only with overwrite", async () => {
    const html =
      '<p>a <a href="/x">link</a> b</p><p>c <img src="/p.png" alt="Map"> d</p><p>e <span style="color:#fff">unseen</span> f</p>';
    const url = on.site.page(reporting(html));
    await on.rig.browser.openAsUser(url);
    const tab = await on.agent.userTab(url);
    for (const [replace, named] of [
      ["a link b", /the link "link"/],
      ["c d", /the picture "Map"/],
      ["e f", /masked or hidden/],
    ]) {
      const { text } = await tab.call("type_text", { target: "css=#doc", replace, text: "z" });
      assert.match(text, named);
      assert.doesNotMatch(text, /unseen/);
    }
    assert.deepEqual(on.site.hits, []);
    await tab.must("type_text", { target: "css=#doc", text: "z", overwrite: true });
    await on.site.saw("<p>z</p>");
  });
});

test("a paragraph that is not drawn, and a drawing, count as not shown", async () => {
  for (const html of ["<p>One</p><p hidden>Draft</p><p>Two</p>", "<p>One <svg width=80 height=40></svg> Two</p>"]) {
    const tab = await on.agent.open(reporting(html));
    assert.equal((await tab.call("type_text", { target: "text=Body", text: "z" })).code, "bad_request", html);
  }
  assert.deepEqual(on.site.hits, []);
});

describe("a wrong result", () => {
  test("is undone, and the call fails with what the editor made", async () => {
    const tab = await on.agent.open(`<textarea aria-label=Bio maxlength=8 oninput="hit(value)">Hello</textarea>`);
    const { text } = await tab.call("type_text", { target: "text=Bio", append: true, text: " world.", submit: true });
    assert.match(text, /^not_actionable: .*\nHello wo\n.*was undone/s);
    await on.site.saw("Hello");
  });

  test("that cannot be undone is told as such", async () => {
    const tab = await on.agent.open(`<textarea aria-label=Bio oninput="value = 'Spoilt'">Hello</textarea>`);
    const { text } = await tab.call("type_text", { target: "text=Bio", append: true, text: "!" });
    assert.match(text, /^not_actionable: .*could not be undone.*\nSpoilt\n/s);
  });

  test("is not what smart quotes are, which are only reported", async () => {
    const tab = await on.agent.open(
      `<textarea aria-label=Bio oninput="hit(value = value.replaceAll('\\x27', '’'))"></textarea>`,
    );
    assert.match(
      await tab.must("type_text", { target: "text=Bio", text: "It's so." }),
      /^note: .* changed the quotes/m,
    );
    await on.site.saw("It’s so.");
  });
});

test("formatted content is cleaned of script, and fetches no picture from another site", async () => {
  const tab = await on.agent.open(`${reporting("<p><br></p>")}<textarea aria-label=Plain></textarea>`);
  const type = (text, target = "text=Body") => tab.call("type_text", { target, format: "html", text });
  assert.match((await type(`<img src="${on.site.url("/p.png", "other.test")}">`)).text, /^bad_request: .*another site/);
  assert.match((await type("<b>x</b>", "text=Plain")).text, /^bad_request: .*plain text/);
  await type(`<h2 onclick="hit(1)">Title</h2><script>hit(1)</script><p><a href="javascript:hit(1)">Go</a></p>`);
  await on.site.saw("<h2>Title</h2><p><a>Go</a></p>");
  assert.doesNotMatch(saved(), /hit/);
});
