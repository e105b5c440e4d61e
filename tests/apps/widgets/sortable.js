import Sortable from "sortablejs";

// Once with the browser's own drag and drop, and once with the library's pointer-driven fallback.
for (const [kind, forceFallback] of [
  ["Native", false],
  ["Pointer", true],
]) {
  const list = document.getElementById("root").appendChild(document.createElement("ul"));
  list.innerHTML = [..."ABCD"].map((id) => `<li data-id=${id} style="padding:12px">${kind} ${id}</li>`).join("");
  const sortable = new Sortable(list, {
    forceFallback,
    animation: 150,
    onEnd: () => window.hit([kind, sortable.toArray().join("")]),
  });
}
