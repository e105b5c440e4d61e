// Prints the misses and the false alarms among the controls that crawl.mjs found. Arguments choose the applications.
import { APPLICATIONS } from "./support/applications.mjs";
import { labelled, report } from "./support/scoring.mjs";

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(APPLICATIONS))
  report(name, labelled(name));
