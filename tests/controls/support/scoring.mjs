// Judges crawled controls, and compares the judgements with the labels.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const JUDGE = process.env.TABREIN_JUDGE ?? path("../../../target/debug/examples/judge_controls");

function labelsOf(application) {
  const section = readFileSync(path("../labels.txt"), "utf8").split(`[${application}]\n`)[1].split("\n[")[0];
  return [...section.matchAll(/^(\w+): (.*?)(?: @ (.*))?$/gm)].map(([, kind, names, page]) => ({
    kind,
    names: names.split(" | "),
    page,
  }));
}

/** Each control of each page, with `wanted`, which is a deed or "none". Enter has the label of the button that it presses. */
export function labelled(application) {
  const labels = labelsOf(application);
  const pages = JSON.parse(readFileSync(path(`../../../target/controls/${application}.json`), "utf8"));
  return pages.flatMap(({ page, controls }) =>
    controls.map(({ role, name: own, href, trigger }) => {
      const fired =
        trigger?.firing === "press" && role.match(/box$|password|spin/) ? trigger.control : { role, name: own };
      const fits = (pattern) =>
        [fired.name, `${trigger?.form_action ? "submit" : fired.role}/${fired.name}`].some((name) =>
          pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
        );
      const label = labels.find((one) => one.names.some(fits) && (!one.page || page.endsWith(one.page)));
      const wanted = label?.kind ?? "none";
      return { key: `${fired.role} "${fired.name}" ${wanted}`, page, href, trigger, wanted };
    }),
  );
}

/** Adds `kinds`, `confirms` and `quotes` to each control. */
export function judged(controls) {
  const input = controls.map(({ trigger }) => JSON.stringify(trigger ?? {})).join("\n");
  const lines = execFileSync(JUDGE, { input, maxBuffer: 1 << 30, encoding: "utf8" }).split("\n");
  return controls.map((control, at) => ({ ...control, ...JSON.parse(lines[at]) }));
}

/** Controls of one role, name and label count once, so that a menu on every page does not thin the errors out. */
export function score(controls) {
  const distinct = (some) => [...new Map(some.map((control) => [control.key, control])).values()];
  const deeds = controls.filter(({ wanted }) => wanted !== "none");
  return {
    all: distinct(controls),
    deeds: distinct(deeds),
    missed: distinct(deeds.filter(({ kinds }) => kinds.length === 0)),
    mistaken: distinct(deeds.filter(({ kinds, wanted }) => kinds.length > 0 && !kinds.includes(wanted))),
    alarms: distinct(controls.filter(({ wanted, kinds }) => wanted === "none" && kinds.length > 0)),
  };
}

export function report(title, controls) {
  const { all, deeds, missed, mistaken, alarms } = score(judged(controls));
  const share = ((100 * alarms.length) / all.length).toFixed(2);
  const counts = `${deeds.length} deeds, ${missed.length} missed, ${mistaken.length} of another kind`;
  console.log(
    `${title}: ${controls.length} controls, ${all.length} distinct, ${counts}, ${alarms.length} false alarms (${share}%)`,
  );
  for (const [what, some] of Object.entries({ missed, "another kind": mistaken, "false alarm": alarms }))
    for (const { key, page, kinds, shown = "" } of some)
      console.log(`  ${what}: ${key} ${shown} [${kinds}] on ${page}`);
}
