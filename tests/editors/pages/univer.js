import { UniverSheetsCorePreset } from "@univerjs/preset-sheets-core";
import english from "@univerjs/preset-sheets-core/locales/en-US";
import { createUniver, IUndoRedoService, LocaleType } from "@univerjs/presets";
import { fixture, NAME } from "../fixture.js";
import "@univerjs/preset-sheets-core/lib/index.css";

fixture(async (container) => {
  const { univer, univerAPI } = createUniver({
    locale: LocaleType.EN_US,
    locales: { [LocaleType.EN_US]: english },
    presets: [UniverSheetsCorePreset({ container })],
  });
  const rendered = new Promise((resolve) =>
    univerAPI.addEvent(univerAPI.Event.LifeCycleChanged, ({ stage }) => {
      if (stage >= univerAPI.Enum.LifecycleStages.Rendered) resolve();
    }),
  );
  const workbook = univerAPI.createWorkbook({ name: NAME });
  await rendered;

  return {
    model() {
      const rows = workbook.getActiveSheet().getDataRange().getValues();
      // To Univer, a cell that was emptied, or has only a style, is still in use.
      const isFilled = (value) => value !== null && value !== "";
      const width = Math.max(...rows.map((row) => row.findLastIndex(isFilled) + 1));
      return rows.slice(0, rows.findLastIndex((row) => row.some(isFilled)) + 1).map((row) => row.slice(0, width));
    },
    load(rows) {
      const sheet = workbook.getActiveSheet();
      sheet.clear();
      const width = Math.max(0, ...rows.map((row) => row.length));
      const cells = rows.map((row) => Array.from({ length: width }, (_, column) => row[column] ?? { v: null }));
      if (width > 0) sheet.getRange(0, 0, rows.length, width).setValues(cells);
      univer.__getInjector().get(IUndoRedoService).clearUndoRedo(workbook.getId());
    },
  };
});
