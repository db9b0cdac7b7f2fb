import { APICallError } from 'ai';
import type { Model } from './settings';

/** Why a call brought no usable reply. */
export interface Failure {
  /** Follows the model's name in a sentence, and holds no key. */
  cause: string;
  /** Whether the same call might do better later. */
  passing: boolean;
  /** How long the provider asked to be left alone. */
  afterMs?: number;
}

const LONGEST_DETAIL = 400;
/** OpenAI's code and Anthropic's. Both come with the status of a rate limit. */
const OUT_OF_MONEY = /insufficient_quota|enforced_spend_limit_reached/;

export function failureOf(error: unknown, model: Model): Failure {
  const detail = detailOf(error, model);
  if (!APICallError.isInstance(error) || error.statusCode === 200) {
    return { cause: `broke off its reply: ${detail}`, passing: true };
  }
  const { statusCode: status, responseHeaders = {}, responseBody = '' } = error;
  if (status === undefined) return { cause: `could not be reached: ${detail}`, passing: true };
  // A provider may quote part of a key that it refuses, which no search for the whole key would find.
  if (status === 401) return { cause: 'refused its key (HTTP 401)', passing: false };
  const passing = (error.isRetryable || status >= 500) && !OUT_OF_MONEY.test(responseBody);
  return { cause: `answered HTTP ${status}: ${detail}`, passing, afterMs: retryAfterMs(responseHeaders) };
}

/** An error in the middle of a stream comes as the provider's own object. */
function detailOf(error: unknown, { key }: Model): string {
  const { message, error: inner } = Object(error) as { message?: unknown; error?: { message?: unknown } };
  const text = [message, inner?.message, error].find((each) => typeof each === 'string') ?? 'no reason was given';
  return (key ? text.replaceAll(key, '[key]') : text).slice(0, LONGEST_DETAIL);
}

function retryAfterMs(headers: Record<string, string>): number | undefined {
  const { 'retry-after-ms': ms = '', 'retry-after': after = '' } = headers;
  const readings = [parseFloat(ms), parseFloat(after) * 1000, Date.parse(after) - Date.now()];
  const asked = readings.find((reading) => !Number.isNaN(reading));
  return asked === undefined ? undefined : Math.max(asked, 0);
}
