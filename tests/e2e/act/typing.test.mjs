// Each kind of field takes its value, with real input and with DOM events.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fieldsOf, form } from "../../support/forms.mjs";
import { useRig } from "../../support/index.mjs";

const on = useRig();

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
      assert.match(await tab.read(), /^one \*\*two\*\* 3!$/m);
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
