import { render } from "preact";
import { App } from "./app.tsx";
import { onView } from "./backend.ts";
import { setLanguage, t } from "./messages.ts";
import { Alert } from "./parts/text.tsx";

onView((view) => {
  setLanguage(view.language);
  render(<App view={view} />, document.body);
}).catch((error) => {
  setLanguage("en");
  render(<Alert text={t("frame-unreachable", { cause: String(error) })} />, document.body);
});
