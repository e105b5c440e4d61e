// What is asked of a page. Each function is sent as its source, so it can use nothing from outside itself.

/** Asks for closed shadow trees, and for what tells seen text from hidden text. Nothing is made of the answers. */
export function askAll() {
  const { getComputedStyle, HTMLElement, Element } = globalThis;
  const shadowOf = chrome.dom.openOrClosedShadowRoot;
  let answers = 0;
  const ask = (element) => {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    const { visibility, cursor, position, opacity, backgroundColor, backgroundImage, maskImage, clipPath, filter } =
      style;
    answers += [visibility, cursor, position, opacity, backgroundColor, backgroundImage, maskImage, clipPath, filter]
      .length;
    const mayHost = element instanceof HTMLElement && /^(div|span|p|section)$/.test(element.localName);
    let hasText = false;
    for (let child = ((mayHost && shadowOf(element)) || element).firstChild; child; child = child.nextSibling) {
      if (child instanceof Element) ask(child);
      else hasText ||= /\S/.test(child.data);
    }
    if (!hasText) return;
    const { fontSize, letterSpacing, textIndent, webkitTextFillColor } = style;
    answers += [fontSize, letterSpacing, textIndent, webkitTextFillColor, element.getBoundingClientRect()].length;
  };
  ask(document.body);
  return answers;
}

/** After an action in place: a style rule can show or hide any element, with no trace in the tree. */
export function askWhatShows() {
  self.elements ??= [...document.querySelectorAll("*")];
  return self.elements.filter((element) => element.checkVisibility({ visibilityProperty: true })).length;
}

/** Does a step that needs no input, or gets ready for one that does. */
export function prepare({ kind, target, value }) {
  const control = self.controls[target];
  if (kind === "fill") return control.focus();
  if (kind === "select") {
    for (const option of control.options) option.selected = option.label === value;
    return void control.dispatchEvent(new Event("change", { bubbles: true }));
  }
  control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = control.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** What the job's checks read. It is not timed. */
export function view() {
  self.controls = [...document.querySelectorAll("a[href],button,input,select")];
  const line = (control, ref) => {
    const byType = { submit: "button", button: "button", checkbox: "checkbox", "select-one": "combobox" };
    const role = control.href ? "link" : (byType[control.type] ?? (control.multiple ? "listbox" : "textbox"));
    const name = control.ariaLabel || control.labels?.[0]?.textContent || control.textContent || control.value;
    return `- ${role} ${JSON.stringify(name ?? "")} [ref=${ref}]`;
  };
  // biome-ignore lint/performance/useDomNodeTextContent: cells must stay apart
  return [document.body.innerText, ...self.controls.map(line)].join("\n");
}
