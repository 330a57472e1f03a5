import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something truthy, and returns that. */
export async function waitFor<Found>(
  what: string,
  probe: () => Found | Promise<Found>,
  timeoutSeconds = 300,
): Promise<NonNullable<Found>> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  do {
    const found = await probe();
    if (found) return found;
    await sleep(200);
  } while (Date.now() < deadline);
  throw new Error(`Gave up after ${timeoutSeconds} s of waiting for ${what}.`);
}
