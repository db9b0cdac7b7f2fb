import { setTimeout as delay } from 'node:timers/promises';
import { callModel, type Question, type Reply, type Tokens } from './call';
import type { Model, ModelSettings } from './settings';

/** Whoever pays for the calls. It aborts its signal when it will pay for no more. */
export interface Payer {
  signal: AbortSignal;
  spend(model: string, tokens: Tokens): Promise<void>;
}

const MOST_TRIES = 5;
/** Each of these costs a whole reply's tokens. */
const MOST_CUT_OFF = 3;
const LONGEST_PAUSE_MS = 300_000;

const BE_SHORTER = 'Your reply was cut off at the limit of its length, and is lost. Give a much shorter one.';

/**
 * Calls until a whole reply comes, and otherwise says why none did. There is no failure if the payer called it off.
 * The SDK's own retries would miss timeouts and broken streams, and hide each try from the run's caps.
 */
export async function replyTo(
  question: Question,
  model: Model,
  settings: ModelSettings,
  payer: Payer,
): Promise<Reply | { failure?: string }> {
  const { signal } = payer;
  for (let tries = 1, cutOff = 0; !signal.aborted; tries++) {
    const called = await callModel(model, question, settings, signal);
    await payer.spend(model.name, called.tokens);
    if (signal.aborted) break;
    if (!('failure' in called)) return called;

    const { cause, passing, afterMs = 0 } = called.failure;
    const failure = `${model.name} ${cause}`;
    if (!passing) return { failure };
    if (afterMs > LONGEST_PAUSE_MS)
      return { failure: `${failure} (it asks for ${Math.ceil(afterMs / 1000)} s of rest)` };
    if (called.tooLong && ++cutOff === 1) question.messages.push({ role: 'user', content: BE_SHORTER });
    if (tries === MOST_TRIES || cutOff === MOST_CUT_OFF) return { failure: `${failure} (the last of ${tries} tries)` };

    const backoffMs = settings.retryMs * 2 ** (tries - 1) * (0.5 + Math.random() / 2);
    await delay(Math.max(afterMs, backoffMs), undefined, { signal }).catch(() => undefined);
  }
  return {};
}
