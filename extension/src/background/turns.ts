/** Makes a function that runs work for one key at a time, in the order in which it came. */
export function takingTurns<Key>(): <T>(key: Key, work: () => Promise<T>) => Promise<T> {
  const last = new Map<Key, Promise<unknown>>();
  return (key, work) => {
    const done = (last.get(key) ?? Promise.resolve()).then(work, work);
    last.set(key, done);
    const tidy = (): unknown => last.get(key) === done && last.delete(key);
    done.then(tidy, tidy);
    return done;
  };
}
