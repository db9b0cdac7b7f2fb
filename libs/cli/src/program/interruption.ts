import { setTimeout as delay } from 'node:timers/promises';
import { type Refusal, refuse, step } from '@landfall/contracts/plain';

const interruption = new AbortController();

/** Aborted by the first signal, so that a command unwinds and lets go of what it holds. A second one kills. */
export const interrupted = interruption.signal;

export function heedSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interruption.abort());
}

export function interruptedRefusal(): Refusal {
  return refuse('cancelled', 'Interrupted. Whatever the server had already been asked to do goes on.', [
    step(['status'], 'to see where things stand'),
  ]);
}

/** Ends early on an interruption. */
export function pause(ms: number): Promise<void> {
  return delay(ms, undefined, { signal: interrupted }).catch(() => undefined);
}
