// Runs an agent's code in the page's own world. It goes through the debugger, so the page's CSP has no say.
import { messageOf, Refusal } from "../commands.ts";
import { cut } from "../cut.ts";
import type { Evaluated, WorkerCommands } from "../protocol.gen.ts";
import { bounded, send } from "./debugger.ts";
import { endsWithin } from "./devtools.ts";
import { contextsIn, inTurn, type Remote, replay, switchOff, type Thrown } from "./runtime.ts";
import { toJson } from "./to-json.ts";

const MAX_RESULT_CHARS = 200_000;
const MAX_ERROR_CHARS = 4000;
const START_LIMIT_MS = 8000;
const ANSWER_MS = 1000;
const WITHOUT_ARGUMENTS = /^\s*(async\s*)?(\(\s*\)\s*=>|function\s*\(\s*\))/;

type Wish = WorkerCommands["Evaluate"]["params"];
type Answer = { result: Remote; exceptionDetails?: Thrown };

export function evaluate(wish: Wish): Promise<Evaluated> {
  const { tab, limit_ms } = wish;
  return inTurn(tab, async () => {
    try {
      const context = await bounded(tab, START_LIMIT_MS, () => contextOf(wish));
      return await bounded(tab, limit_ms, () => run(wish, context)).catch((error: unknown) => explain(tab, error));
    } finally {
      switchOff(tab, undefined, "Runtime");
    }
  });
}

/** A context lives and dies with its document, so code that is sent to it can run in no other. */
async function contextOf({ tab, document }: Wish): Promise<string> {
  const contexts = contextsIn(await replay(tab, undefined, "Runtime"));
  const { frameTree } = await send<{ frameTree: { frame: { id: string } } }>(tab, "Page.getFrameTree");
  const context = contexts.findLast(({ auxData }) => auxData?.isDefault && auxData.frameId === frameTree.frame.id);
  const top = await chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 });
  if (!context || top?.documentId !== document) throw new Refusal("replaced");
  return context.uniqueId;
}

/** The code as a console takes it; as a block, where its names cannot clash with the page's; and with `return` allowed. */
function readingsOf(code: string): string[] {
  const isExpression = /^\s*\{[\s\S]*\}\s*$/.test(code) || WITHOUT_ARGUMENTS.test(code);
  return [...(isExpression ? [`(${code}\n)`] : []), code, `{${code}\n}`, `(async () => {${code}\n})()`];
}

async function run({ tab, code, limit_ms }: Wish, uniqueContextId: string): Promise<Evaluated> {
  const call = (functionDeclaration: string, values: Remote[], returnByValue = false): Promise<Answer> =>
    send(tab, "Runtime.callFunctionOn", {
      functionDeclaration,
      arguments: values.map(({ value, unserializableValue, objectId }) =>
        objectId ? { objectId } : unserializableValue ? { unserializableValue } : { value },
      ),
      uniqueContextId,
      awaitPromise: true,
      returnByValue,
    });
  // Chrome's own timeout still ends a loop if the debugger lets go meanwhile.
  const options = { uniqueContextId, replMode: true, awaitPromise: true, timeout: limit_ms + 3 * ANSWER_MS };
  const enter = (expression: string): Promise<Answer> => send(tab, "Runtime.evaluate", { expression, ...options });
  let answer: Answer | undefined;
  let complaint = "";
  for (const reading of readingsOf(code)) {
    // Code that has run can throw a SyntaxError too, and must not run again. Behind a throw it is only parsed.
    const { exception, lineNumber = 0 } = (await enter(`throw 0;${reading}`)).exceptionDetails ?? {};
    if (exception?.value === 0) {
      answer = await enter(reading);
      break;
    }
    if (reading === code || /Illegal return|already been declared/.test(complaint))
      complaint = `${exception?.description} (line ${lineNumber + 1})`;
  }
  if (!answer) return { unparsed: cut(complaint, MAX_ERROR_CHARS) };
  if (!answer.exceptionDetails && answer.result.type === "function" && WITHOUT_ARGUMENTS.test(code))
    answer = await call("(work) => work()", [answer.result]);
  if (!answer.exceptionDetails && answer.result.subtype === "promise")
    answer = await call("(promise) => promise", [answer.result]);
  const value = answer.exceptionDetails?.exception ?? answer.result;
  if (value.type === "string") value.value = cut(String(value.value), 2 * MAX_RESULT_CHARS);
  if (answer.exceptionDetails && value.subtype === "error")
    return { thrown: cut(value.description ?? "", MAX_ERROR_CHARS) };
  if (!answer.exceptionDetails && value.type === "undefined") return "nothing";
  const written = await call(toJson.toString(), [value, { type: "number", value: MAX_RESULT_CHARS }], true);
  const { json, isCut } = (written.result.value ?? {}) as Partial<ReturnType<typeof toJson>>;
  // The page can replace anything that toJson uses.
  if (typeof json !== "string" || json.length > 10 * MAX_RESULT_CHARS) return { thrown: "its result cannot be read" };
  if (answer.exceptionDetails) return { thrown: cut(json, MAX_ERROR_CHARS) };
  return { value: { json: json.toWellFormed(), cut: isCut === true } };
}

async function explain(tab: number, error: unknown): Promise<Evaluated> {
  if (error instanceof Refusal) {
    if (error.failure === "unresponsive") return (await interrupt({ tab })) ? "stopped" : "pending";
    throw error;
  }
  if (/terminated/i.test(messageOf(error))) return "stopped";
  if (/context|navigated|collected|find object/i.test(messageOf(error))) return "left";
  throw error;
}

export async function interrupt({ tab }: WorkerCommands["Interrupt"]["params"]): Promise<boolean> {
  const answers = (): Promise<boolean> => endsWithin(ANSWER_MS, send(tab, "Runtime.evaluate", { expression: "0" }));
  // In a page that is idle, it would hit the page's own next script.
  if (await answers()) return false;
  await endsWithin(ANSWER_MS, send(tab, "Runtime.terminateExecution"));
  return true;
}
