import { render } from "preact";
import { App } from "./app.tsx";
import { onView } from "./backend.ts";
import { Alert } from "./parts/text.tsx";

onView((view) => render(<App view={view} />, document.body)).catch((error) => {
  render(<Alert text={`The window cannot reach the app: ${error}. Quit Tabrein and start it again.`} />, document.body);
});
