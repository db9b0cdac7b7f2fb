import { setTimeout as delay } from 'node:timers/promises';
import { type Refusal, refuse, step } from '@landfall/contracts/plain';

const interruption = new AbortController();

/** Aborted by the first signal, so that a command unwinds and lets go of what it holds. A second one kills. */
export const interrupted = interruption.signal;

const interrupt = (): void => interruption.abort();

export function heedSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, interrupt);
}

/** While a child has the terminal, Ctrl-C is meant for that child, and this command goes on afterwards. */
export async function despiteCtrlC<Value>(work: () => Promise<Value>): Promise<Value> {
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore).on('SIGQUIT', ignore).off('SIGINT', interrupt);
  try {
    return await work();
  } finally {
    process.once('SIGINT', interrupt).off('SIGINT', ignore).off('SIGQUIT', ignore);
  }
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
