import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";

const root = document.getElementById("root");
root.innerHTML = `<sl-input name="name" label="Name" clearable></sl-input>
  <sl-textarea name="story" label="Story"></sl-textarea>
  <sl-select name="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
  <sl-select name="tags" label="Tags" multiple>
    <sl-option value="a">Red</sl-option><sl-option value="b">Green</sl-option><sl-option value="c">Blue</sl-option>
  </sl-select>
  <sl-checkbox name="news">News</sl-checkbox> <sl-switch name="dark">Dark</sl-switch>
  <sl-radio-group name="pay" label="Pay by" value="cash"><sl-radio value="cash">Cash</sl-radio><sl-radio value="bank">Bank</sl-radio></sl-radio-group>
  <sl-range name="level" label="Level"></sl-range>
  <sl-tab-group>
    <sl-tab slot="nav" panel="one">General</sl-tab><sl-tab slot="nav" panel="two">Advanced</sl-tab>
    <sl-tab-panel name="one">Plain things</sl-tab-panel><sl-tab-panel name="two">Hard things</sl-tab-panel>
  </sl-tab-group>
  <sl-details summary="Small print">No refunds</sl-details>
  <sl-button id="save">Save</sl-button>
  <sl-dialog label="Really save?">It cannot be undone.<sl-button slot="footer" id="yes">Yes</sl-button></sl-dialog>`;
root.querySelector("#save").onclick = () => root.querySelector("sl-dialog").show();
root.querySelector("#yes").onclick = () => {
  const fields = [...root.querySelectorAll("[name]:not(sl-tab-panel)")];
  window.hit(Object.fromEntries(fields.map((field) => [field.name, field.checked ?? field.value])));
};
