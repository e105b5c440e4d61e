// Asks the host whether a page may be loaded.
import type { PageLoad, WorkerCommands } from "../../shared/protocol.gen.ts";
import { notify } from "./port.ts";
import { currentView, onViewChange } from "./state.ts";

const waiting = new Map<number, (allow: boolean) => void>();
let lastId = 0;

/** With no host to answer, it may not. */
export function mayLoad(load: Omit<PageLoad, "id">): Promise<boolean> {
  if (currentView().link === "down") return Promise.resolve(false);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  waiting.set(++lastId, resolve);
  notify({ load: { ...load, id: lastId } });
  return promise;
}

export function answerLoad({ id, allow }: WorkerCommands["AnswerLoad"]["params"]): void {
  waiting.get(id)?.(allow);
  waiting.delete(id);
}

onViewChange(({ link }) => {
  if (link === "down") for (const id of waiting.keys()) answerLoad({ id, allow: false });
});
