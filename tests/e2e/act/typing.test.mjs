import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../../support/index.mjs";

const on = useRig();
const form = (fields) =>
  `<form onsubmit="event.preventDefault();hit([...new FormData(this)].map((entry) => entry[1]))">${fields}<button>Send</button></form>`;
const fieldsOf = (values) =>
  Object.entries(values).map(([name, value]) => ({
    target: `text=${name}`,
    [Array.isArray(value) ? "values" : "value"]: value,
  }));

for (const input of ["trusted", "dom"]) {
  describe(`typing, with ${input} input`, () => {
    const open = async (html) => {
      await on.rig.set("input", input);
      return on.agent.open(html);
    };
    const submit = (tab, values) => tab.must("fill_form", { fields: fieldsOf(values), submit: "text=Send" });

    test("one call sets every kind of native control", async () => {
      const inputs = ["email", "number", "date", "time", "datetime-local", "month", "range", "color"];
      const tab = await open(
        form(`<input name=a aria-label=Line value=old><input name=z aria-label=Emptied value=old><textarea name=b aria-label=Story>old</textarea>
        ${inputs.map((type) => `<input name=c type=${type} aria-label="My ${type} field">`).join("")}
        <select name=d aria-label=Size><option>S<option value=l>Large</select>
        <select name=e aria-label=Tags multiple><option selected>a<option>b<option>c</select>
        <label><input name=f type=checkbox>Yes</label><label><input name=g type=checkbox checked>No</label>
        <label><input name=h type=radio value=1 checked>One</label><label><input name=h type=radio value=2>Two</label>`),
      );
      const values = ["a@b.test", "-15", "2030-01-31", "14:30", "2030-01-31T14:30", "2030-01", "70", "#ff8800"];
      const line = "👩‍👩‍👧 日本語 Zoë <b>";
      const reply = await submit(tab, {
        Line: line,
        Emptied: "",
        Story: "one\n  two\n",
        ...Object.fromEntries(inputs.map((type, n) => [`My ${type} field`, values[n]])),
        Size: "Large",
        Tags: ["b", "c"],
        Yes: true,
        No: false,
        Two: true,
      });
      await on.site.saw([line, "", "one\n  two\n", ...values, "l", "b", "c", "on", "2"]);
      assert.doesNotMatch(reply, /differs/);
    });

    test("a mask that only follows keys gets keys, and the reply tells the value that it made", async () => {
      const tab = await open(`${form("<input id=m name=m aria-label=Phone>")}<script>let digits = "";
        m.addEventListener("keydown", (e) => { if (e.key === "Backspace") digits = ""; else if (/^\\d$/.test(e.key)) digits += e.key; else return;
          e.preventDefault(); m.value = digits.replace(/^(\\d{3})(\\d)/, "($1) $2") })</script>`);
      assert.match(await submit(tab, { Phone: "5551234" }), /holds "\(555\) 1234"/);
      await on.site.saw(["(555) 1234"]);
    });

    test("an autocomplete that listens to keys offers its list, and fill_form takes the match", async () => {
      const tab = await open(`<input id=c role=combobox aria-label=City><ul id=l role=listbox></ul><script>let timer;
        c.onkeyup = () => { clearTimeout(timer); timer = setTimeout(() => { l.innerHTML = ["Paris", "Parma"].filter((city) => city.startsWith(c.value))
          .map((city) => "<li role=option onclick=hit(textContent)>" + city).join("") }, 250) }</script>`);
      assert.match(await tab.must("type_text", { target: "text=City", text: "Par" }), /^\+ .*option "Parma"/m);
      await tab.must("fill_form", { fields: fieldsOf({ City: "Parma" }) });
      await on.site.saw("Parma");
    });

    test("a code goes into its split boxes", async () => {
      const box = (n) =>
        `<input name=d maxlength=1 aria-label="Digit ${n}" oninput="setTimeout(() => nextSibling.focus())">`;
      const tab = await open(form(`<div>${[1, 2, 3, 4].map(box).join("")}<i tabindex=-1></i></div>`));
      await submit(tab, { "Digit 1": "4711" });
      await on.site.saw(["4", "7", "1", "1"]);
    });

    test("text follows a page that moves on from field to field by itself", async () => {
      const part = (name, size) =>
        `<input name=p size=3 aria-label="${name}" oninput="if (value.length >= ${size}) nextSibling.focus()">`;
      const tab = await open(
        form(`<div role=group aria-label=Serial>${part("First", 3)}${part("Second", 2)}${part("Third", 9)}</div>`),
      );
      assert.doesNotMatch(await submit(tab, { Serial: "555123456" }), /differs/);
      await on.site.saw(["555", "12", "3456"]);
    });

    test("a group of choices is set by its legend or its label", async () => {
      const choices = (type, ...names) =>
        names
          .map(
            (name, n) => `<label><input type=${type} name=${type} value=${name} ${n ? "" : "checked"}>${name}</label>`,
          )
          .join("");
      const tab = await open(
        form(`<fieldset><legend>Extras</legend>${choices("checkbox", "Ham", "Egg", "Leek")}</fieldset>
        <div role=radiogroup aria-label=Size>${choices("radio", "Small", "Large")}</div>`),
      );
      assert.match(
        (await tab.call("fill_form", { fields: fieldsOf({ Size: "Huge" }) })).text,
        /^no_such_target: .*"Small", "Large"/,
      );
      await submit(tab, { Extras: ["Egg", "Leek"], Size: "Large" });
      await on.site.saw(["Egg", "Leek", "Large"]);
    });

    test("dropdowns without ARIA, and a home-made spin button, are set", async () => {
      const list = (set) =>
        `<ul hidden onclick="hit(previousSibling.${set} = event.target.textContent); hidden = true">`;
      const tab =
        await open(`<input readonly aria-label=Country onclick="nextSibling.hidden = false">${list("value")}<li>Chad<li>Peru</ul>
        <div class=dropdown-toggle onclick="nextSibling.hidden = false">Pick</div>${list("textContent")}<li>Red<li>Blue</ul>
        <div role=spinbutton tabindex=0 aria-label=Guests aria-valuenow=1 onkeydown="if (event.key === 'ArrowRight') hit(++ariaValueNow)">Guests</div>`);
      await tab.must("fill_form", { fields: fieldsOf({ Country: "Peru", Pick: "Blue", Guests: 4 }) });
      for (const value of ["Peru", "Blue", 4]) await on.site.saw(value);
    });

    test("a field that is drawn anew at each edit, or written back late, gets the whole text", async () => {
      const tab =
        await open(`${form(`<p id=p oninput="p.innerHTML = '<input name=a aria-label=Redrawn value=' + event.target.value + '>'"><input name=a aria-label=Redrawn></p>
        <input id=late name=b aria-label=Late>`)}<script>let stored = "";
        late.oninput = () => { const next = late.value; late.value = stored; setTimeout(() => { late.value = stored = next }, 10) }</script>`);
      await tab.must("type_text", { target: "text=Redrawn", text: "Hello" });
      await tab.must("type_text", { target: "text=Late", text: "Good day", submit: true });
      await on.site.saw(["Hello", "Good day"]);
    });

    test("a home-made dropdown is opened and chosen from", async () => {
      const tab =
        await open(`<div role=combobox tabindex=0 id=c aria-label=Plan onclick="l.hidden = !l.hidden">Pick</div>
        <div id=l role=listbox hidden onclick="hit(c.textContent = event.target.textContent);hidden = true"><div role=option>Pro plus</div><div role=option>Pro</div></div>`);
      assert.match(await tab.must("fill_form", { fields: fieldsOf({ Plan: "Pro" }) }), /value="Pro"/);
      await on.site.saw("Pro");
      assert.match(
        (await tab.call("fill_form", { fields: fieldsOf({ Plan: "Gold" }) })).text,
        /^no_such_target: .*"Pro plus", "Pro"/,
      );
    });

    test("append and replace touch only their part, and submit presses Enter", async () => {
      const tab = await open(`${form("<input name=a type=email aria-label=Mail value=ann@old.test>")}
        <div contenteditable aria-label=Doc oninput="hit(innerHTML)">one <b>two</b> three</div>`);
      await tab.must("type_text", { target: "text=Mail", text: "new", replace: "old" });
      await tab.must("type_text", { target: "text=Mail", text: "s", append: true, submit: true });
      await on.site.saw(["ann@new.tests"]);
      await tab.must("type_text", { target: "text=Doc", text: "3", replace: "three" });
      await tab.must("type_text", { target: "text=Doc", text: "!", append: true });
      assert.match(await tab.read(), /value="one two 3!"/);
      assert.match(on.site.hits.at(-1), /<b>two<\/b>/);
    });

    test("keys and chords reach the page, and Tab moves on", async () => {
      const tab = await open(`<input aria-label=A value=text><input aria-label=B onfocus="hit('b')">
        <script>onkeydown = (e) => { if (e.ctrlKey) hit([e.key, e.code, e.shiftKey]) }</script>`);
      await tab.must("press_key", { target: "text=A", key: "Control+a" });
      assert.match(await tab.must("press_key", { key: "Backspace" }), /^\+ \[e\d+ textbox "A"\]/m);
      await tab.must("press_key", { key: "Control+Shift+k" });
      await tab.must("press_key", { key: "Tab" });
      await on.site.saw(["K", "KeyK", true]);
      await on.site.saw("b");
    });
  });
}

test("a field that loses text says so, and its form is not submitted", async () => {
  const tab = await on.agent.open(form("<input name=a aria-label=Short maxlength=3>"));
  assert.match(await tab.must("type_text", { target: "text=Short", text: "abcdef" }), /holds "abc", which differs/);
  const { text } = await tab.call("fill_form", { fields: fieldsOf({ Short: "uvwxyz" }), submit: "text=Send" });
  assert.match(text, /^not_actionable: .*nothing was submitted[\s\S]*holds "uvw"/);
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

describe("a form in which no script listens to typing", () => {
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
    assert.match(cut.text, /"Last"\] holds "Zoë"/);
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
    test(`is not one with a listener on ${where}, which gets a real key for each field`, async () => {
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
  await tab.must("press_key", { target: "text=Entry", key: "Enter" });
  await on.site.saw(["Ada"]);
});
