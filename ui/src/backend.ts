// The window keeps no copy of any setting: it asks for a change, and draws the snapshot that follows.
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Commands, Details, Snapshot } from "./app.gen.ts";

/** A snapshot taken for an open window. */
export type View = Snapshot & { details: Details };

export function call<Name extends keyof Commands>(
  name: Name,
  args: Commands[Name]["args"],
): Promise<Commands[Name]["result"]> {
  return invoke(name, args);
}

export async function onView(show: (view: View) => void): Promise<void> {
  await listen<Snapshot>("snapshot", ({ payload }) => {
    if (payload.details) show({ ...payload, details: payload.details });
  });
  await call("refresh", {});
}

export type Task = { busy: boolean; error?: string; run: (work: () => Promise<unknown>) => Promise<boolean> };

/** Work that a control starts, one at a time. `run` says whether it succeeded. */
export function useTask(): Task {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setState({ busy: true });
    const error = await work().then(() => undefined, String);
    running.current = false;
    setState({ busy: false, error });
    return error === undefined;
  }
  return { ...state, run };
}

/** The latest answer to a question that is asked again whenever `key` changes. */
export function useAnswer<T>(ask: () => Promise<T>, key?: string | number): { value?: T; error?: string } {
  const [answer, setAnswer] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    let isLatest = true;
    ask().then(
      (value) => isLatest && setAnswer({ value }),
      (error) => isLatest && setAnswer({ error: String(error) }),
    );
    return () => {
      isLatest = false;
    };
  }, [key]);
  return answer;
}

/**
 * The answer to a question that is asked again at each snapshot, and whenever `key` changes. One is asked at a time, and
 * none while the window is out of sight.
 */
export function useLiveAnswer<T>(ask: () => Promise<T>, view: View, key = ""): { value?: T; error?: string } {
  const [answer, setAnswer] = useState<{ value?: T; error?: string }>({});
  const state = useRef({ ask, isAsking: false, isStale: false }).current;
  state.ask = ask;
  useEffect(() => {
    async function renew() {
      state.isStale = true;
      if (state.isAsking) return;
      state.isAsking = true;
      while (state.isStale && !document.hidden) {
        state.isStale = false;
        await state.ask().then(
          (value) => setAnswer({ value }),
          (error) => setAnswer({ error: String(error) }),
        );
      }
      state.isAsking = false;
    }
    void renew();
    document.addEventListener("visibilitychange", renew);
    return () => {
      state.isStale = false;
      document.removeEventListener("visibilitychange", renew);
    };
  }, [view, key]);
  return answer;
}
