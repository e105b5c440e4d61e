import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const root = document.getElementById("root");
root.style.height = "500px";
createGrid(root, {
  rowData: Array.from({ length: 300 }, (_, n) => ({ id: 1000 + n, item: `Part ${n}` })),
  columnDefs: [{ field: "id" }, { field: "item", editable: true }],
  rowSelection: { mode: "multiRow" },
  onSelectionChanged: ({ api }) => window.hit(api.getSelectedRows().map((row) => row.id)),
  onCellValueChanged: ({ data }) => window.hit(data),
});
