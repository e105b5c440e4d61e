// Waits for a delay, a frame or a task that also end in hidden tabs and sandboxed frames.

/** No timer fires in a frame that is sandboxed without scripts, but a scheduled task does. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    AbortSignal.timeout(ms + 1).addEventListener("abort", () => resolve());
  });
}

/** After the next frame is drawn. A hidden tab draws none, and an iframe that is out of view may not either. */
export async function nextFrame(limitMs = 60): Promise<void> {
  if (!document.hidden) await Promise.race([new Promise(requestAnimationFrame), sleep(limitMs)]);
  await nextTask();
}

/** After what the page has queued so far. Unlike a timer, this is not slowed down in a hidden tab. */
export async function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  const task = new Promise((resolve) => port1.addEventListener("message", resolve));
  port1.start();
  port2.postMessage(null);
  await Promise.race([task, sleep(60)]);
  port1.close();
}
