import { setTimeout as delay } from 'node:timers/promises';

const PATIENCE_MS = 40_000;
const POLL_MS = 25;

/** Reads until the reading is truthy, and gives it. */
export async function until<Reading>(
  read: () => Reading | Promise<Reading>,
): Promise<NonNullable<Exclude<Reading, false>>> {
  const giveUp = new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${read.toString()}`);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(POLL_MS)) {
    const reading = await read();
    if (reading) return reading as NonNullable<Exclude<Reading, false>>;
  }
  throw giveUp;
}
