// Wraps the page's own functions, for as long as an action runs.
type Method = (this: unknown, ...parameters: unknown[]) => unknown;
type Wrapper = (call: (parameters: unknown[]) => unknown, parameters: unknown[], self: unknown) => unknown;

const restore: (() => void)[] = [];

export function wrap(owner: object, name: string, wrapper: Wrapper): void {
  const methods = owner as Record<string, Method>;
  const original = methods[name] as Method;
  const wrapped = new Proxy(original, {
    apply: (target, self, parameters) => wrapper((given) => Reflect.apply(target, self, given), parameters, self),
  });
  methods[name] = wrapped;
  onUnwrap(() => {
    if (methods[name] === wrapped) methods[name] = original;
  });
}

export function onUnwrap(step: () => void): void {
  restore.push(step);
}

export function unwrapAll(): void {
  while (restore.length > 0) restore.pop()?.();
}
