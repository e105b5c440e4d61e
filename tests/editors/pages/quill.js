import { parse, toBlocks } from "../blocks.js";
import { add, fixture, include, NAME } from "../fixture.js";

fixture(async (element) => {
  await include("quill/dist/quill.snow.css", "quill/dist/quill.js");
  const quill = new window.Quill(add(element, "div", { style: "height: 358px" }), { theme: "snow" });
  quill.root.ariaLabel = NAME;
  return {
    // Quill writes every space as &nbsp;, and a real no-break space as itself. It also pads code with line breaks.
    model: () => toBlocks(quill.getSemanticHTML().replaceAll("&nbsp;", " ").replaceAll("\n</pre>", "</pre>")),
    load(html) {
      const { body } = parse(html);
      // An image is inline to Quill, and would join the next block.
      for (const image of body.querySelectorAll("body > img")) image.outerHTML = `<p>${image.outerHTML}</p>`;
      // Quill drops the last paragraph if it is empty.
      quill.setContents(quill.clipboard.convert({ html: `${body.innerHTML}<p><br></p>`, text: "\n" }));
      quill.history.clear();
    },
  };
});
