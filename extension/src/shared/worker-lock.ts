/** The worker holds it for as long as it runs. */
export const WORKER_LOCK = "worker";
