import type { Details } from '../views';
import type { ErrorCode } from './error-codes';

export interface NextStep {
  command: string;
  why: string;
}

export interface Success<Data> {
  ok: true;
  data: Data;
  next: NextStep[];
}

export interface Refusal {
  ok: false;
  error: { code: ErrorCode; message: string };
  data: Details;
  next: NextStep[];
}

/** Expected failures are values. An exception means a fault, and reaches the caller as `unavailable`. */
export type Outcome<Data> = Success<Data> | Refusal;

/** What every interface returns: an outcome, and the verb that it answers. */
export type Result<Data> = Outcome<Data> & { verb: string };

export function succeed<Data>(data: Data, next: NextStep[] = []): Success<Data> {
  return { ok: true, data, next };
}

export function refuse(code: ErrorCode, message: string, next: NextStep[] = [], data: Details = {}): Refusal {
  return { ok: false, error: { code, message }, data, next };
}

export function resultOf<Data>(verb: string, outcome: Outcome<Data>): Result<Data> {
  return Object.assign({ ok: outcome.ok, verb }, outcome);
}
