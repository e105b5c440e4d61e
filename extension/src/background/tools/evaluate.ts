// Runs an agent's code in the page's own world. It goes through the debugger, so the page's CSP has no say.
import { endsWithin } from "../../shared/async.ts";
import { CommandError, messageOf } from "../../shared/commands.ts";
import type { Evaluated, WorkerCommands } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import { bounded, isAttached, send } from "../cdp/attachment.ts";
import { contextsIn, inTurn, type Remote, replay, switchOff, type Thrown } from "../cdp/runtime.ts";
import { listen } from "../cdp/sessions.ts";
import { timeouts } from "../host/timeouts.ts";
import { toJson } from "./to-json.ts";

const MAX_RESULT_CHARS = 200_000;
const MAX_ERROR_CHARS = 4000;
const ANSWER_MS = 1000;
const STOP_LIMIT_MS = 4000;
/** Long enough for the host to notice a loop that the code has put into a timer. */
const PAUSABLE_MS = 20_000;
const NO_SOURCES = { maxScriptsCacheSize: 0 };
const AS_IN_A_CONSOLE = { replMode: true, awaitPromise: true };
const WITHOUT_ARGUMENTS = /^\s*(async\s*)?(\(\s*\)\s*=>|function\s*\(\s*\))/;

type Wish = WorkerCommands["Evaluate"]["params"];
type Answer = { result: Remote; exceptionDetails?: Thrown };

/** For each tab whose page can be paused now, the timer that ends that. */
const pausable = new Map<number, ReturnType<typeof setTimeout>>();

// A new page may have its `debugger` statements switched on again.
listen((tab, session, method, params) => {
  if (!pausable.has(tab) || session !== undefined || method !== "Page.frameNavigated") return;
  if ((params as { frame: { parentId?: string } }).frame.parentId === undefined) switchOff(tab, undefined, "Debugger");
});

export function evaluate(wish: Wish): Promise<Evaluated> {
  const { tab, limit_ms } = wish;
  return inTurn(tab, async () => {
    const over = new AbortController();
    clearTimeout(pausable.get(tab));
    try {
      const { context, reading } = await bounded(tab, timeouts.page_ms, async () => {
        await makePausable(tab);
        const context = await contextOf(wish);
        return { context, reading: await parse(wish, context) };
      });
      if (typeof reading !== "string") return reading;
      const running = () => run(wish, context, reading, over.signal);
      return await bounded(tab, limit_ms, running)
        .finally(() => over.abort())
        .catch((error: unknown) => explain(tab, error));
    } finally {
      switchOff(tab, undefined, "Runtime");
      const end = (): void => {
        pausable.delete(tab);
        switchOff(tab, undefined, "Debugger");
      };
      pausable.set(tab, setTimeout(end, PAUSABLE_MS));
    }
  });
}

/** It comes first, as a page that hangs no longer takes it. A `debugger` statement must not hold the page. */
async function makePausable(tab: number): Promise<void> {
  const unlisten = listen((from, _, method) => {
    if (from === tab && method === "Debugger.paused") send(tab, "Debugger.resume").catch(() => {});
  });
  // One after the other: the second travels a faster way, and would be undone by the first.
  await send(tab, "Debugger.enable", NO_SOURCES)
    .then(() => send(tab, "Debugger.setBreakpointsActive", { active: false }))
    .finally(unlisten);
}

/** A context lives and dies with its document, so code that is sent to it can run in no other. */
async function contextOf({ tab, document }: Wish): Promise<string> {
  const contexts = contextsIn(await replay(tab, undefined, "Runtime"));
  const { frameTree } = await send<{ frameTree: { frame: { id: string } } }>(tab, "Page.getFrameTree");
  const context = contexts.findLast(({ auxData }) => auxData?.isDefault && auxData.frameId === frameTree.frame.id);
  const top = await chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 });
  if (!context || top?.documentId !== document) throw new CommandError("replaced");
  return context.uniqueId;
}

/** The code as a console takes it; as a block, where its names cannot clash with the page's; and with `return` allowed. */
function readingsOf(code: string): string[] {
  const isExpression = /^\s*\{[\s\S]*\}\s*$/.test(code) || WITHOUT_ARGUMENTS.test(code);
  return [...(isExpression ? [`(${code}\n)`] : []), code, `{${code}\n}`, `(async () => {${code}\n})()`];
}

/** Code that has run can throw a SyntaxError too, and must not run again. Behind a throw it is only parsed. */
async function parse({ tab, code }: Wish, uniqueContextId: string): Promise<string | Evaluated> {
  let complaint = "";
  for (const reading of readingsOf(code)) {
    const trial = { expression: `throw 0;${reading}`, uniqueContextId, ...AS_IN_A_CONSOLE };
    const { exception, lineNumber = 0 } = (await send<Answer>(tab, "Runtime.evaluate", trial)).exceptionDetails ?? {};
    if (exception?.value === 0) return reading;
    if (reading === code || /Illegal return|already been declared/.test(complaint))
      complaint = `${exception?.description} (line ${lineNumber + 1})`;
  }
  return { unparsed: truncate(complaint, MAX_ERROR_CHARS) };
}

async function run(
  { tab, code, limit_ms }: Wish,
  uniqueContextId: string,
  expression: string,
  over: AbortSignal,
): Promise<Evaluated> {
  const call = (functionDeclaration: string, values: Remote[], returnByValue = false): Promise<Answer> => {
    over.throwIfAborted();
    return send(tab, "Runtime.callFunctionOn", {
      functionDeclaration,
      arguments: values.map(({ value, unserializableValue, objectId }) =>
        objectId ? { objectId } : unserializableValue ? { unserializableValue } : { value },
      ),
      uniqueContextId,
      awaitPromise: true,
      returnByValue,
    });
  };
  // Chrome's own timeout still ends a plain loop if the debugger lets go meanwhile.
  const timeout = limit_ms + 5 * ANSWER_MS;
  let answer = await send<Answer>(tab, "Runtime.evaluate", {
    expression,
    uniqueContextId,
    timeout,
    ...AS_IN_A_CONSOLE,
  });
  if (!answer.exceptionDetails && answer.result.type === "function" && WITHOUT_ARGUMENTS.test(code))
    answer = await call("(work) => work()", [answer.result]);
  if (!answer.exceptionDetails && answer.result.subtype === "promise")
    answer = await call("(promise) => promise", [answer.result]);
  const value = answer.exceptionDetails?.exception ?? answer.result;
  if (value.type === "string") value.value = truncate(String(value.value), 2 * MAX_RESULT_CHARS);
  if (answer.exceptionDetails && value.subtype === "error")
    return { thrown: truncate(value.description ?? "", MAX_ERROR_CHARS) };
  if (!answer.exceptionDetails && value.type === "undefined") return "nothing";
  const written = await call(toJson.toString(), [value, { type: "number", value: MAX_RESULT_CHARS }], true);
  const { json, isCut } = (written.result.value ?? {}) as Partial<ReturnType<typeof toJson>>;
  // The page can replace anything that toJson uses.
  if (typeof json !== "string" || json.length > 10 * MAX_RESULT_CHARS) return { thrown: "its result cannot be read" };
  if (answer.exceptionDetails) return { thrown: truncate(json, MAX_ERROR_CHARS) };
  return { value: { json: json.toWellFormed(), cut: isCut === true } };
}

async function explain(tab: number, error: unknown): Promise<Evaluated> {
  if (error instanceof CommandError) {
    if (error.failure === "unresponsive") return (await interrupt({ tab })) ? "stopped" : "pending";
    // Chrome has one message for a page that has gone and for a tab that has.
    if (error.failure === "detached" && isAttached(tab)) return "left";
    throw error;
  }
  if (/terminated/i.test(messageOf(error))) return "stopped";
  if (/context|navigated|collected|find object/i.test(messageOf(error))) return "left";
  throw error;
}

/** Chrome does not let an extension end a script outright, only one that it has paused. */
export async function interrupt({ tab }: WorkerCommands["Interrupt"]["params"]): Promise<boolean> {
  const probe = send(tab, "Runtime.evaluate", { expression: "0" });
  if (await endsWithin(ANSWER_MS, probe)) return false;
  const { promise: paused, resolve } = Promise.withResolvers<void>();
  let isHung = true;
  let isStopped = false;
  const unlisten = listen((from, session, method) => {
    if (from !== tab || session !== undefined || method !== "Debugger.paused") return;
    isStopped = isHung;
    send(tab, "Debugger.resume", { terminateOnResume: isHung }).then(
      () => resolve(),
      () => resolve(),
    );
  });
  send(tab, "Debugger.pause").catch(() => {});
  await endsWithin(STOP_LIMIT_MS, Promise.race([paused, probe]));
  isHung = false;
  if (isStopped) await endsWithin(ANSWER_MS, paused);
  // The page was only slow, and the pause would hit its own next script.
  else await endsWithin(ANSWER_MS, send(tab, "Debugger.disable"));
  unlisten();
  return isStopped;
}
