export interface Outage {
  /** Such as 429 or 500. */
  readonly status: number;
  /** How many more requests get that answer. Counted, not timed, so that a test means the same on a busy machine. */
  remaining: number;
  /** Matched against "METHOD /path". Without it, every request fails. */
  readonly only?: RegExp;
}

/** What is going wrong at present. A test sets a field, and clears it to end the fault. */
export interface Faults {
  /** Applied by the shared API server. */
  outage?: Outage;
  /** Applied by each stand-in: it refuses, in its cloud's own words, a machine that would exceed this many. */
  machineQuota?: number;
  /** Applied by OpenStack's stand-in: how long a new volume or server stays unfinished. Without it, no time at all. */
  createSeconds?: number;
  /** Applied by the test hosts: how long a new machine takes to answer on SSH. */
  bootDelaySeconds?: number;
  /** Applied by the test hosts: a machine whose name matches does not answer until this is cleared. */
  neverBoots?: RegExp;
}
