// Reads replies the way an agent has to.
const QUOTED = String.raw`"(?:\\.|[^"\\])*"`;
// An escape is matched too, so that the bracket behind it cannot start a control.
const ESCAPE_OR_CONTROL = new RegExp(
  String.raw`\\.|\[(?<ref>e\d+) (?<role>[a-z-]+)(?: (?<name>${QUOTED}))?(?<state>(?:${QUOTED}|[^"\]])*)\]`,
  "g",
);

/** The controls in a reply, in reading order. */
export function controlsOf(text) {
  const controls = [];
  for (const line of text.split("\n")) {
    for (const { groups } of line.matchAll(ESCAPE_OR_CONTROL)) {
      const { ref, role, name = '""', state } = groups;
      if (ref) controls.push({ ref, role, name: JSON.parse(name), state: state.trim(), line });
    }
  }
  return controls;
}

/** The ref of the only control with this role and name. */
export function refIn(text, role, name) {
  const matches = controlsOf(text).filter((control) => control.role === role && control.name === name);
  const refs = [...new Set(matches.map((control) => control.ref))];
  if (refs.length !== 1) throw new Error(`expected one ${role} "${name}", found ${refs.length} in:\n${text}`);
  return refs[0];
}

export const tabIn = (text) => /^tab (\S+)/m.exec(text)?.[1];

export const cursorIn = (text) => /^more: cursor="([^"]+)"/m.exec(text)?.[1];
