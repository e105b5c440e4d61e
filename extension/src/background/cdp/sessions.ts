// The debugger's sessions of one tab: its own, and one for each cross-site frame.
import { endsWithin } from "../../shared/async.ts";
import { onAttach, send } from "./attachment.ts";

/** A frame that hangs must not hold up the others. */
const FRAME_LIMIT_MS = 2000;

/** Undefined for the tab's own. */
export type Session = string | undefined;
export type Listener = (tab: number, session: Session, method: string, params: unknown) => void;

const frameSessions = new Map<number, Set<string>>();
const listeners = new Set<Listener>();

/** Answers with the function that ends it. */
export function listen(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const sessionsOf = (tab: number): Session[] => [undefined, ...(frameSessions.get(tab) ?? [])];

export function sendTo<Result>(tab: number, session: Session, method: string, params: object = {}): Promise<Result> {
  if (session === undefined) return send(tab, method, params);
  return chrome.debugger.sendCommand({ tabId: tab, sessionId: session }, method, { ...params }) as Promise<Result>;
}

/** Only a failure of the tab's own session counts. */
export async function inEachSession(tab: number, work: (session: Session) => Promise<unknown>): Promise<void> {
  const attempt = (session: Session) => (session ? endsWithin(FRAME_LIMIT_MS, work(session)) : work(session));
  await Promise.all(sessionsOf(tab).map(attempt));
}

type Frame = { id: string; parentId?: string; url: string };
type FrameTree = { frame: Frame; childFrames?: FrameTree[] };
export type Frames = Map<string, Frame & { session: Session }>;

export async function framesOf(tab: number): Promise<Frames> {
  const frames: Frames = new Map();
  await inEachSession(tab, async (session) => {
    const add = ({ frame, childFrames }: FrameTree): void => {
      frames.set(frame.id, { ...frame, session });
      childFrames?.forEach(add);
    };
    add((await sendTo<{ frameTree: FrameTree }>(tab, session, "Page.getFrameTree")).frameTree);
  });
  return frames;
}

/** As much of an address as the site rules look at. */
export function placeOf(url: string): string {
  if (!URL.canParse(url)) return "";
  const { origin, protocol } = new URL(url);
  return origin === "null" ? protocol : origin;
}

/**
 * The address of a frame, or `own` in its place, and those of the frames around it, out to the top. The host judges
 * each. Empty if one of them has gone.
 */
export function placesOf(frames: Frames, id: string | undefined, own?: string): string[] {
  const frame = frames.get(id ?? "");
  if (!frame) return [];
  const place = placeOf(own ?? frame.url);
  if (frame.parentId === undefined) return [place];
  const around = placesOf(frames, frame.parentId);
  return around.length > 0 ? [place, ...around] : [];
}

onAttach((tab) => frameSessions.delete(tab));
chrome.tabs.onRemoved.addListener((tab) => frameSessions.delete(tab));

chrome.debugger.onEvent.addListener(({ tabId: tab, sessionId }, method, params) => {
  if (tab === undefined) return;
  const child = (params as { sessionId?: string } | undefined)?.sessionId ?? "";
  if (method === "Target.attachedToTarget") frameSessions.set(tab, (frameSessions.get(tab) ?? new Set()).add(child));
  else if (method === "Target.detachedFromTarget") frameSessions.get(tab)?.delete(child);
  for (const listener of listeners) listener(tab, sessionId, method, params);
});
