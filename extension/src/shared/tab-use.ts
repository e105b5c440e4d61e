// How agents use each tab, in the same words for the mark in the page, the popup and the panel.
import { LANGUAGE, t } from "./messages.ts";
import type { Driven } from "./protocol.gen.ts";
import { oversightOf, type ViewModel } from "./view.ts";

const LONGEST_NAME = 40;

export type TabUse = { driven?: Driven; readers?: string[]; isShared?: boolean };
export type UseKind = "acting" | "read" | "shared";

/** The tabs that an agent acts in, has just read, or that are shared. */
export function usesOf({ view, shared }: ViewModel): Map<number, TabUse> {
  const { driven, read } = oversightOf(view);
  const uses = new Map<number, TabUse>();
  const add = (tab: number, use: TabUse): unknown => uses.set(tab, { ...uses.get(tab), ...use });
  for (const entry of driven) add(entry.tab, { driven: entry });
  for (const { tab, agents } of read) add(tab, { readers: agents });
  for (const tab of shared) add(tab, { isShared: true });
  return uses;
}

/** All that holds of the tab, with what matters most first. */
export function describeUse({ driven, readers, isShared }: TabUse): { kind: UseKind; text: string }[] {
  const lines: { kind: UseKind; text: string }[] = [];
  if (driven) lines.push({ kind: "acting", text: t("useActing", { agent: shortName(driven.agent) }) });
  if (readers) {
    const agent = new Intl.ListFormat(LANGUAGE).format(readers.map(shortName));
    lines.push({ kind: "read", text: t("useRead", { agent }) });
  }
  if (isShared) lines.push({ kind: "shared", text: t("useShared") });
  return lines;
}

/** An agent chooses its own name, which must neither push the words after it out of sight nor reorder them. */
function shortName(agent: string): string {
  const letters = [...agent.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "")];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : letters.join("");
}
