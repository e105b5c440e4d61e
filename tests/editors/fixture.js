// What the pages have in common.
export const NAME = "Document";

/** `create(element)` makes the editor, and resolves to `{ model(), load(content) }`. */
export function fixture(create) {
  const start = async () => {
    const editor = await create(document.getElementById("editor"));
    const content = document.getElementById("content");
    content.remove();
    await editor.load(JSON.parse(content.textContent));
    window.hit("ready");
    return editor;
  };
  // Under a symbol, so that nothing which looks for editors among the globals finds it.
  window[Symbol.for("fixture")] = start();
}

/** Loads ready-made scripts and style sheets from node_modules, in order. */
export async function include(...paths) {
  for (const path of paths) {
    const url = `/node_modules/${path}`;
    const tag = path.endsWith(".css")
      ? add(document.head, "link", { rel: "stylesheet", href: url })
      : add(document.head, "script", { src: url });
    await new Promise((resolve, reject) => {
      tag.onload = resolve;
      tag.onerror = () => reject(new Error(`${path} is missing; run npm ci --ignore-scripts in tests/editors`));
    });
  }
}

export function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function addStyle(textContent) {
  add(document.head, "style", { textContent });
}

/** For an editor that has no toolbar. As on real sites, pressing the button leaves the focus in the editor. */
export function addBoldButton(element, onclick) {
  const toolbar = add(element, "div", { role: "toolbar", ariaLabel: "Formatting" });
  add(toolbar, "button", { textContent: "Bold", onclick, onmousedown: (event) => event.preventDefault() });
}
