import { parse, toBlocks } from "../blocks.js";
import { add, fixture, include, NAME } from "../fixture.js";

fixture(async (element) => {
  await include("tinymce/tinymce.min.js");
  const [editor] = await window.tinymce.init({
    target: add(element, "textarea"),
    base_url: "/node_modules/tinymce",
    suffix: ".min",
    license_key: "gpl",
    promotion: false,
    branding: false,
    height: 400,
    plugins: "lists link table",
    toolbar: "undo redo | blocks | bold italic | bullist numlist | link table",
    iframe_aria_text: NAME,
    // These two change only what it serialises.
    indent: false,
    convert_urls: false,
  });
  return {
    model() {
      const { body } = parse(editor.getContent());
      // Its model is HTML, where a no-break space pads an empty block, or is a space that would otherwise collapse.
      for (const block of body.querySelectorAll("p, h1, h2, h3, h4, h5, h6, li, td, th")) {
        if (block.innerHTML === "&nbsp;") block.replaceChildren();
      }
      return toBlocks(body).map((block) => block.replaceAll("\u00a0", " "));
    },
    load: (html) => editor.resetContent(html),
  };
});
