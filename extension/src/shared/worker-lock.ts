/** The name of a Web Lock that the worker holds for as long as it runs. */
export const WORKER_LOCK = "worker";
