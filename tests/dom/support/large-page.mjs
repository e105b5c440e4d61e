// A page that is large enough for a walk to reuse its blocks, and the changes that can be made to it.
export const ROWS = 120;

const row = (at) =>
  `<tr id=r${at}><td><input type=checkbox aria-label="Pick ${at}"><td><span class=name>Item ${at}</span>` +
  `<td><p class=note>In stock\n<b>${at}</b></p><td><button>Edit</button> <a href=#r${at}>Link</a></tr>`;
const step = (at) => `<li><span class=name>Step ${at}</span></li>`;
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");

/** `css` goes into the page's style sheet. */
export const largePage = (css) => `<style id=sheet>
  body { --ink: #000 } .name { color: var(--ink) } #pad { position: fixed; top: 0; right: 0; width: 50px; height: 50px }
  ${css}</style><style id=spare></style>
  <div id=pad></div><input type=checkbox id=box aria-label=Box><input id=field aria-label=Field placeholder=Name required>
  <select id=menu aria-label=Menu><option>One<option id=second>Two</select><p id=mark>Mark</p><p id=anchor>Anchor</p>
  <p id=bin></p><div id=tip popover=manual>Tip</div><p id=caption>Caption</p>
  <main id=area><table><tbody id=rows>${many(ROWS, row)}</table><ol id=steps>${many(20, step)}</ol>
  <div id=card><template shadowrootmode=open><style></style><p id=flag>Flag</p><slot></slot></template>${many(5, (at) => `<p class=slotted><span class=name>Slotted ${at}</span></p>`)}</div>
  <p><button aria-labelledby=caption></button></p><div><late-part></late-part></div></main><script>
  const adopted = new CSSStyleSheet();
  document.adoptedStyleSheets = [adopted];
  const toggle = (element, parent) => (element.isConnected ? element.remove() : parent.append(element));
  const extra = document.createElement("i");
</script>`;

/** Ways to restyle `#area` with no change to it or to what holds it: a selector for it, and code that toggles its match. */
export const SWITCHES = {
  ":target": ["#anchor:target ~ #area", "location.hash = location.hash === '#anchor' ? 'mark' : 'anchor'"],
  ":checked on a sibling": ["#box:checked ~ #area", "box.checked = !box.checked"],
  ":checked in :has()": ["body:has(#second:checked) #area", "menu.selectedIndex = 1 - menu.selectedIndex"],
  ":indeterminate": ["#box:indeterminate ~ #area", "box.indeterminate = !box.indeterminate"],
  ":focus": ["#field:focus ~ #area", "document.activeElement === field ? field.blur() : field.focus()"],
  ":focus-within": ["body:focus-within #area", "document.activeElement === box ? box.blur() : box.focus()"],
  ":valid": ["#field:valid ~ #area", "field.value = field.value ? '' : 'Ada'"],
  ":popover-open": ["#tip:popover-open ~ #area", "tip.togglePopover()"],
  ":empty": ["#bin:not(:empty) ~ #area", "toggle(extra, bin)"],
  "a class on a far sibling": ["#mark.on ~ #area", "mark.classList.toggle('on')"],
  "an attribute in :has()": ["body:has([data-on]) #area", "mark.toggleAttribute('data-on')"],
  ":nth-child()": [
    "#area:nth-child(odd)",
    "window.spacer ??= document.createElement('i'); spacer.isConnected ? spacer.remove() : pad.after(spacer)",
  ],
};

/** Ways to bring in a rule. Each is given the rule's text, and answers with code. */
export const SHEET_CHANGES = {
  "a style element's text": (rule) => `spare.textContent = ${rule}`,
  "a new style element": (rule) => `document.head.appendChild(document.createElement("style")).append(${rule})`,
  insertRule: (rule) => `sheet.sheet.insertRule(${rule}, sheet.sheet.cssRules.length)`,
  "an adopted sheet": (rule) => `adopted.replaceSync(${rule})`,
  "a rule's own declarations": (rule) => `{
    const [selector, declarations] = ${rule}.split(/[{}]/);
    const last = [...sheet.sheet.cssRules].findLast((rule) => rule.selectorText === "#unused");
    Object.assign(last ?? {}, { selectorText: selector, style: declarations }) }`,
};

/** What a rule can do to the result of a walk. Most of these change the size of no block. */
export const EFFECTS = [
  "{ display: none }",
  "{ display: block }",
  "{ visibility: hidden }",
  "{ opacity: 0 }",
  "{ color: #fff }",
  "{ --ink: #fff }",
  "{ background: #000 }",
  "{ font-size: 1px }",
  "{ clip-path: inset(50%) }",
  "{ position: relative; left: -9999px }",
  "{ cursor: pointer }",
  "{ text-transform: uppercase }",
  "{ white-space: pre-line }",
  "{ list-style: none }",
  '::before { content: "New" }',
];
