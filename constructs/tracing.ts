/**
 * Runs synchronous work without cdktf's stack traces. It takes one of unlimited depth for every token and nested
 * block, which is a third of a large synth, and has no switch for that. Errors keep their own traces.
 */
export function withoutTokenTraces<T>(work: () => T): T {
  const { captureStackTrace } = Error;
  Error.captureStackTrace = () => undefined;
  try {
    return work();
  } finally {
    Error.captureStackTrace = captureStackTrace;
  }
}
