// Wraps the page's own functions, for as long as an action runs.
type Method = (this: unknown, ...parameters: unknown[]) => unknown;
type Wrapper = (call: (parameters: unknown[]) => unknown, parameters: unknown[], self: unknown) => unknown;

const restore: (() => void)[] = [];

export function wrap(owner: object, name: string, wrapper: Wrapper): void {
  const methods = owner as Record<string, Method>;
  const original = methods[name] as Method;
  let isOn = true;
  const wrapped = new Proxy(original, {
    apply(target, self, parameters) {
      const call = (given: unknown[]): unknown => Reflect.apply(target, self, given);
      // A page may keep a wrapped function, and call it for the user later.
      return isOn ? wrapper(call, parameters, self) : call(parameters);
    },
  });
  methods[name] = wrapped;
  onUnwrap(() => {
    isOn = false;
    if (methods[name] === wrapped) methods[name] = original;
  });
}

export function listenTo(target: EventTarget, type: string, listener: (event: Event) => void): void {
  target.addEventListener(type, listener);
  onUnwrap(() => target.removeEventListener(type, listener));
}

export function onUnwrap(step: () => void): void {
  restore.push(step);
}

export function unwrapAll(): void {
  while (restore.length > 0) {
    try {
      restore.pop()?.();
    } catch {
      // It was in a popup that has since gone to another origin.
    }
  }
}
