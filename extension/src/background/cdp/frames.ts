// A tab's frames as the debugger sees them, and the origins that the host checks against the site rules.
import type { Protocol } from "devtools-protocol";
import { type Session, sendTo } from "./send.ts";
import { inEachSession } from "./sessions.ts";

export type Frames = Map<string, Protocol.Page.Frame & { session: Session }>;

export async function framesOf(tab: number): Promise<Frames> {
  const frames: Frames = new Map();
  await inEachSession(tab, async (session) => {
    const add = ({ frame, childFrames }: Protocol.Page.FrameTree): void => {
      frames.set(frame.id, { ...frame, session });
      childFrames?.forEach(add);
    };
    add((await sendTo(tab, session, "Page.getFrameTree")).frameTree);
  });
  return frames;
}

/** As much of an address as the site rules look at. */
export function originOf(url: string): string {
  if (!URL.canParse(url)) return "";
  const { origin, protocol } = new URL(url);
  return origin === "null" ? protocol : origin;
}

/**
 * The origin of a frame, or of `own` if that is given, then those of its ancestors. The host checks each against the
 * site rules. Empty if one of the frames has gone.
 */
export function originChainOf(frames: Frames, id: string | undefined, own?: string): string[] {
  const frame = frames.get(id ?? "");
  if (!frame) return [];
  const origin = originOf(own ?? frame.url);
  if (frame.parentId === undefined) return [origin];
  const ancestors = originChainOf(frames, frame.parentId);
  return ancestors.length > 0 ? [origin, ...ancestors] : [];
}
