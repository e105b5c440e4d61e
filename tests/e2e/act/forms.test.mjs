// Forms that change, refuse or lose what is typed, and what the reply then says.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fieldsOf, form } from "../../support/forms.mjs";
import { until, useRig } from "../../support/index.mjs";

const on = useRig();

test("a field that loses text says so, and its form is not submitted", async () => {
  const tab = await on.agent.open(form("<input name=a aria-label=Short maxlength=3>"));
  assert.match(
    (await tab.call("type_text", { target: "text=Short", text: "abcdef" })).text,
    /^not_actionable: .*"abc"/,
  );
  const { text } = await tab.call("fill_form", { fields: fieldsOf({ Short: "uvwxyz" }), submit: "text=Send" });
  assert.match(text, /^not_actionable: .*made "uvw".*Nothing was submitted/);
  assert.deepEqual(on.site.hits, []);
});

test("a form that fails part-way says which steps were done", async () => {
  const tab = await on.agent.open(
    form("<input aria-label=First><input type=date aria-label=Day><input aria-label=Last>"),
  );
  const { text } = await tab.call("fill_form", { fields: fieldsOf({ First: "a", Day: "31/01/2030", Last: "b" }) });
  assert.match(text, /^bad_request: .*2030-01-31.*\nDone before.*\ntyped into \[e\d+ textbox "First"\]$/);
  assert.doesNotMatch(await tab.read(), /value="b"/);
});

test("a select whose options depend on an earlier field is waited for", async () => {
  on.site.route("/towns", (_, response) => response.end("<option>Lyon<option>Nice"));
  const tab = await on.agent.open(
    form(`<select aria-label=Land onchange="setTimeout(async () => { t.innerHTML = await (await fetch('/towns')).text() }, 300)"><option>UK<option>France</select>
      <select id=t name=t aria-label=Town></select>`),
  );
  await tab.must("fill_form", { fields: fieldsOf({ Land: "France", Town: "Nice" }), submit: "text=Send" });
  await on.site.saw(["Nice"]);
});

test("a submit button that :user-valid shows is there once the form is filled", async () => {
  const tab =
    await on.agent.open(`<style>button { display: none } form:has([name=c]:user-valid) button { display: block }</style>
    ${form("<input name=a aria-label=First><input name=b aria-label=Last><input name=c aria-label=Town required><input name=d aria-label=Street>")}`);
  const values = { First: "Ada", Last: "Okafor", Town: "Oslo", Street: "Quay" };
  await tab.must("fill_form", { fields: fieldsOf(values), submit: "text=Send" });
  await on.site.saw(Object.values(values));
});

test("a later field that a style alone reveals wins over a partial match that showed before", async () => {
  const tab =
    await on.agent.open(`<style>[name=b] { display: none } [name=a]:valid ~ [name=b] { display: inline }</style>
    ${form(`<input name=a aria-label=Town required><input name=b aria-label=Street><input name=c aria-label="Street of birth">`)}`);
  await tab.must("fill_form", { fields: fieldsOf({ Town: "Oslo", Street: "Quay" }), submit: "text=Send" });
  await until(() => on.site.hits.length > 0);
  assert.deepEqual(on.site.hits, [["Oslo", "Quay", ""]]);
});

test("a mask is never saved over real data", async () => {
  const card = "4242 4242 4242 4242";
  const tab = await on.agent.open(`<textarea aria-label=Notes oninput="hit(value)">Paid with ${card} today</textarea>`);
  const type = (args) => tab.call("type_text", { target: "text=Notes", ...args });
  assert.equal((await type({ text: "Paid with <redacted:card> now" })).code, "bad_request");
  assert.match((await type({ text: "new" })).text, /^bad_request: .*overwrite/);
  assert.equal((await type({ text: "x", replace: "4242 4242" })).code, "no_such_target");
  assert.deepEqual(on.site.hits, []);
  await type({ text: "now", replace: "today" });
  await on.site.saw(`Paid with ${card} now`);
  await type({ text: "new", overwrite: true });
  await on.site.saw("new");
});

test("a megabyte of text arrives whole", async () => {
  const tab = await on.agent.open(`<input aria-label=Big style="width:9px" onchange="hit(value.length)">`);
  await tab.must("fill_form", { fields: fieldsOf({ Big: '"'.repeat(600_000) }) });
  await on.site.saw(600_000);
});

test("a form that the browser refuses to submit shows which field is wrong, and how", async () => {
  const tab = await on.agent.open(form("<input aria-label=Name required><br><input type=email aria-label=Mail>"));
  const reply = await tab.must("fill_form", { fields: fieldsOf({ Mail: "ann" }), submit: "text=Send" });
  assert.match(reply, /"Name" required invalid=empty\]\n.*"Mail" value="ann" invalid=format\]/);
  assert.deepEqual(on.site.hits, []);
});

test("a dialog that cuts a form short is a failure that says how far it got", async () => {
  const tab = await on.agent.open(
    form(`<select aria-label=Pick onchange="alert('Picked')"><option>a<option>b</select>`),
  );
  const { text } = await tab.call("fill_form", { fields: fieldsOf({ Pick: "b" }), submit: "text=Send" });
  assert.match(text, /^dialog_open: [\s\S]*Done before.*\nset \[e\d+ combobox "Pick"\]$/);
  await tab.must("handle_dialog", { accept: true });
  assert.deepEqual(on.site.hits, []);
});

test("a choice that the page ignores is a failure", async () => {
  const tab = await on.agent.open(`<div role=combobox tabindex=0 aria-label=Plan onclick="l.hidden = false">Pick</div>
    <div id=l role=listbox hidden><div role=option>Pro</div></div>`);
  assert.equal((await tab.call("fill_form", { fields: fieldsOf({ Plan: "Pro" }) })).code, "not_actionable");
});

test("text does not go into a field that takes the focus away", async () => {
  const tab = await on.agent.open(
    `<input aria-label=Name onfocus="setTimeout(() => other.focus())"><input id=other aria-label=Other>`,
  );
  assert.equal((await tab.call("type_text", { target: "text=Name", text: "abc" })).code, "not_actionable");
  assert.doesNotMatch(await tab.read(), /value=/);
});

test("nor does it when that field follows others in a form, and takes it by a timer that no wrapper sees", async () => {
  await on.rig.set("input", "trusted");
  const names = ["One", "Two", "Three", "Four", "Five", "Name"];
  const tab = await on.agent.open(`${names.map((name) => `<input aria-label=${name}>`).join("")}
    <input id=other aria-label=Other><script>const later = setTimeout.bind(window);
      addEventListener("focusin", () => later(() => document.activeElement.ariaLabel === "Name" && other.focus()))</script>`);
  const reply = await tab.call("fill_form", { fields: names.map((name) => ({ target: `text=${name}`, value: name })) });
  assert.equal(reply.code, "not_actionable");
  assert.deepEqual((await tab.read()).match(/(?<=value=")\w+/g), names.slice(0, -1));
});

describe("a plain form", () => {
  const NAMES = { First: "Ada", Last: "Zoë Okafor", Note: "one\ntwo" };
  const FIELDS =
    "<input name=a aria-label=First> <input name=b aria-label=Last> <textarea name=c aria-label=Note></textarea>";
  const fill = async (html, values) => {
    await on.rig.set("input", "trusted");
    return (await on.agent.open(html)).call("fill_form", { fields: fieldsOf(values), submit: "text=Send" });
  };

  test("is filled, also past a select, a filled field and the edge of the screen", async () => {
    const more = `<select name=d aria-label=Size><option>S<option>L</select><input name=e aria-label=Town value=old>
      <div style="height: 3000px"></div><input name=f aria-label=Street><input name=g aria-label=Flat><input name=h aria-label=Bell>`;
    const values = { ...NAMES, Size: "L", Town: "Oslo", Street: "Quay", Flat: "3", Bell: "Left" };
    const { text } = await fill(form(FIELDS + more), values);
    await on.site.saw(Object.values(values));
    assert.equal(text.match(/^(typed into|set) /gm).length, 8);
  });

  test("is not sent if a field cuts its text, and the browser's own checks still hold", async () => {
    const cut = await fill(form(FIELDS.replace("name=b", "name=b maxlength=3")), NAMES);
    assert.equal(cut.code, "not_actionable");
    assert.match(cut.text, /"Last"\] made "Zoë"/);
    const short = await fill(form(FIELDS.replace("name=a", "name=a minlength=5")), NAMES);
    assert.match(short.text, /"First" value="Ada" invalid=length/);
  });

  test("takes no password", async () => {
    const reply = await fill(form(`${FIELDS}<input type=password aria-label=Phrase>`), { ...NAMES, Phrase: "plum" });
    assert.equal(reply.code, "protected_field");
  });

  const count = "(event) => event.isTrusted && document.querySelector('[name=keys]').value++";
  for (const [where, script] of Object.entries({
    "the window": `addEventListener("keyup", ${count})`,
    "the form": `document.forms[0].onkeyup = ${count}`,
    "a closed shadow tree around the fields": `const slot = document.createElement("slot"); slot.onkeyup = ${count};
      box.attachShadow({ mode: "closed" }).append(slot)`,
  })) {
    test(`gives a listener on ${where} a real key for each field`, async () => {
      await fill(
        `${form(`<div id=box>${FIELDS}</div><input type=hidden name=keys value=0>`)}<script>${script}</script>`,
        NAMES,
      );
      await on.site.saw([...Object.values(NAMES), "3"]);
    });
  }
});

test("a key that Chrome acknowledges but drops is not told as pressed", async () => {
  await on.rig.set("input", "trusted");
  const url = on.site.page(form("<input name=a aria-label=Entry>"));
  const tab = await on.agent.open(url);
  // A page does the same until it has first been drawn.
  const { cdp } = on.rig.browser;
  const { targetId } = (await on.rig.browser.pages()).find((page) => page.url === url);
  const { sessionId } = await cdp("Target.attachToTarget", { targetId, flatten: true });
  await cdp("Input.setIgnoreInputEvents", { ignore: true }, sessionId);

  const typed = await tab.call("type_text", { target: "text=Entry", text: "Ada", submit: true });
  const pressed = await tab.call("press_key", { target: "text=Entry", key: "Enter" });

  assert.deepEqual([typed.code, pressed.code], ["outcome_unknown", "outcome_unknown"], typed.text);
  assert.deepEqual(on.site.hits, []);
  await cdp("Input.setIgnoreInputEvents", { ignore: false }, sessionId);
  await tab.must("type_text", { target: "text=Entry", text: "Ada", submit: true });
  await on.site.saw(["Ada"]);
});
