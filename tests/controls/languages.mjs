// Judges the crawled controls again with their words replaced by the applications' own translations. Only controls
// whose name has one are counted. Arguments choose the applications.
import { catalogueOf, LANGUAGES, TRANSLATED } from "./support/catalogues.mjs";
import { labelled, report } from "./support/scoring.mjs";

const UNTRANSLATED = ["firing", "role", "traits", "kind", "hints", "href", "form_action", "commands"];

for (const language of Object.keys(LANGUAGES)) {
  const controls = (process.argv.length > 2 ? process.argv.slice(2) : TRANSLATED).flatMap((application) => {
    const translate = catalogueOf(application, language);
    const inLanguage = (value) => {
      if (typeof value === "string") return translate(value) ?? value;
      if (Array.isArray(value)) return value.map(inLanguage);
      if (!value || typeof value !== "object") return value;
      return Object.fromEntries(
        Object.entries(value).map(([key, own]) => [key, UNTRANSLATED.includes(key) ? own : inLanguage(own)]),
      );
    };
    return labelled(application).flatMap((control) => {
      const shown = control.trigger && translate(control.trigger.control.name);
      return shown
        ? { ...control, key: `${application} ${control.key}`, shown, trigger: inLanguage(control.trigger) }
        : [];
    });
  });
  report(language, controls);
}
