// Helpers for promises.

/** Makes a function that runs work for one key at a time, in the order in which it came. */
export function keyedMutex<Key>(): <T>(key: Key, work: () => Promise<T>) => Promise<T> {
  const last = new Map<Key, Promise<unknown>>();
  return (key, work) => {
    const done = (last.get(key) ?? Promise.resolve()).then(work, work);
    last.set(key, done);
    const release = (): unknown => last.get(key) === done && last.delete(key);
    done.then(release, release);
    return done;
  };
}

/** Whether `work` ended within the time, either way. */
export async function endsWithin(limitMs: number, work: Promise<unknown>): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, limitMs, false);
  void Promise.allSettled([work]).then(() => resolve(true));
  return promise.finally(() => clearTimeout(timer));
}
