// The results as Markdown.
const UNITS = { ms: "ms", tokens: "tokens", calls: "calls", megabytes: "MB" };

export const number = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0, minimumFractionDigits: 0 });

const markdown = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** One entry for each figure that is compared: its row's title, its unit and each tool's value. */
export function figures({ tools, rows }) {
  const shown = { tabs: ["ms"], screenshot: ["ms"], memory: ["megabytes"], django: ["ms", "tokens", "calls"] };
  return Object.entries(rows).flatMap(([row, { title, tools: taken }]) =>
    (shown[row] ?? ["ms", "tokens"]).map((figure) => ({
      title,
      unit: UNITS[figure],
      values: tools.map(({ name }) => taken[name][figure]),
    })),
  );
}

function peers(results) {
  const { tools, machine } = results;
  const compares = tools.length > 1 && tools[0].name === "Tabrein";
  const line = ({ title, unit, values }, at, all) => {
    const least = (some) => Math.min(...some.filter((value) => value !== undefined));
    const cell = (value) =>
      value === undefined ? "failed" : value === least(values) ? `**${number(value)}**` : number(value);
    const ratio = least(values.slice(1)) / values[0];
    const lead = Number.isFinite(ratio) ? `${ratio < 2 ? ratio.toFixed(2) : number(ratio)}×` : "";
    return [all[at - 1]?.title === title ? "" : title, unit, ...values.map(cell), ...(compares ? [lead] : [])];
  };
  const head = ["Work", "", ...tools.map(({ name }) => name), ...(compares ? ["Best peer ÷ Tabrein"] : [])];
  const versions = tools.map(({ name, version }) => `${name} ${version}`).join(", ");
  const where = `Chromium ${machine.chromium}, Node ${machine.node}, Linux, ${machine.processor}`;
  return `${markdown(head, figures(results).map(line))}\n\n${versions}.\n${where}.`;
}

function growth(rows) {
  const pair = (sizes, figure) => {
    const [small, large] = sizes.map((size) => size[figure]);
    return `${number(small)} → ${number(large)} (${(large / small).toFixed(1)}×)`;
  };
  const line = ({ title, sizes }) => [title, pair(sizes, "ms"), pair(sizes, "megabytes")];
  return markdown(["Work", "Time, ms", "Peak memory, MB"], rows.map(line));
}

function idle(rows) {
  const line = ({ title, own, extension, browser }) => [title, ...[own, extension, browser].map(number)];
  return markdown(["CPU, ms in each second", "Server and host", "Extension", "Rest of Chromium"], rows.map(line));
}

function profile(rows) {
  const line = ({ title, ms, own, parts }) => {
    const large = parts.filter(([, share]) => share >= ms / 25);
    return [title, number(ms), number(own), large.map(([name, share]) => `${name} ${number(share)}`).join("; ")];
  };
  return markdown(
    ["Work", "Mean, ms", "CPU of server and host, ms", "Parts of the mean, each 4% or more"],
    rows.map(line),
  );
}

export function tables(results) {
  return {
    ...(results.rows && { peers: peers(results) }),
    ...(results.growth && { growth: growth(results.growth) }),
    ...(results.idle && { idle: idle(results.idle) }),
    ...(results.profile && { profile: profile(results.profile) }),
  };
}
