import type { Draft, Job, ReviewRef } from './analysis';
import type { CheckpointConfig } from './config/schema';
import type { Answers, Asked, ChangedFile, Conclusion, Fired, Judged } from './judgments';
import type { Limits } from './limits';
import type { Measures } from './measures';
import type { Call, OperationName, Output, Reconciled } from './operations';
import type { Actor } from './roles';

/** A value that may be too large for a message, and then travels as the key of an object. */
export type Parcel<Value> = { value: Value } | { key: string };

/** Requests that only services make of one another. */
interface InternalRequests {
  /** May this verb act on the effort now? With a lease, only if the lease still stands. */
  'boundary.admit': {
    request: { repository: string; effort: string; verb: string; lease?: string };
    reply: { fence?: number };
  };
  /** May this caller act on an effort of this name, if there is one? */
  'effort.admit': { request: { actor: Actor; input: { repository: string; effort: string } }; reply: object };
  /** May this caller read or write this object, and how large may it be? */
  'object.admit': {
    request: { actor: Actor; key: string; access: 'read' | 'write'; claim?: string };
    reply: { limit?: { bytes: number; variable: string } };
  };
  /** Which checkpoints does this change fire, and on what subjects? */
  'judgment.fire': {
    request: Parcel<{ checkpoints: Record<string, CheckpointConfig>; changes: ChangedFile[] }>;
    reply: { fired: Fired[] };
  };
  /** These questions are being put to the effort's judge. What was it last asked, and what did it last conclude? */
  'judgment.serve': {
    request: { effort: number; questions: Asked[] };
    reply: { histories: { sameSubject: boolean | null; last: Judged | null }[] };
  };
  /** The conclusions that these answers come to. It writes nothing, and has none if a question was never served. */
  'judgment.validate': {
    request: { effort: number; by: string; open: Asked[]; answers: Answers };
    reply: { conclusions: Conclusion[]; unserved: string[] };
  };
  /** Conclusions that landing has committed, numbered in that order. A repeat changes nothing. */
  'judgment.record': { request: { conclusions: (Judged & { id: number; effortId: number })[] }; reply: object };
  /** Stores the readable files of the trunk's tip under the run's `sourceKeys`. */
  'source.freeze': {
    request: { repository: string; run: string; since?: string };
    reply: { commit: string; since: string | null };
  };
  /** How many submissions have ever landed. */
  'landings.count': { request: { repository: string }; reply: { landings: number } };
  /** What `/metrics` shows of every repository. The gateway deletes the parcel's object. */
  'landing.measure': { request: object; reply: Parcel<Measures> };
  /** As `analysis.next`, for the service's own workers, and only from the runs that asked for them. */
  'analysis.next-for-model': {
    request: { worker: string; lease_ms: number; wait_ms: number };
    reply: { job: Job; holder: Actor };
  };
  /** Validates and publishes a run, or refuses with `not_verified`. A repeat gives the same review. */
  'review.publish': { request: Parcel<Draft>; reply: { review: string } };
  /** The whole id of a published review. It does not ask who wants to know. */
  'review.find': { request: ReviewRef; reply: { review: string } };
  /** What lies at this path under `/reviews`, if the reader may see it. The gateway deletes the parcel's object. */
  'review.page': {
    request: { reader: Actor | null; path: string };
    reply: { location: string } | { type: string; policy: string; body: Parcel<string> };
  };
  /** Every key that opens what landing has sealed, for a backup. */
  'vault.export': { request: object; reply: { keys: string[] } };
  /** Lets landing open what was sealed under these keys, ahead of a restore. */
  'vault.inherit': { request: { keys: string[] }; reply: object };
  /** Reconciles the first restored repository whose name follows `after`, unless that is done, and says what was found. */
  'restore.reconcile': { request: { after: string }; reply: { found: Reconciled | null } };
  /** Answers if the service can reach its database. */
  'judgment.ready': { request: object; reply: object };
  'landing.ready': { request: object; reply: object };
  'registry.ready': { request: object; reply: object };
}

type AdmittedCalls = { [Name in OperationName]: { request: Call<Name>; reply: Output<Name> } };

/** Every request on the bus. One replica answers each. */
export type Requests = AdmittedCalls & InternalRequests;
export type RequestName = keyof Requests;

/** Every replica hears these. They only wake: a periodic pass over stored state makes good a lost one. */
export interface Signals {
  /** Stored state changed under each of these topics. */
  'landing.changed': { topics: string[] };
  /** A run has new jobs, or has ended. */
  'analysis.changed': { topics: string[] };
  /** All the limits that admins have stored, and when by the database's clock they were read. */
  'limits.stored': { stored: Partial<Limits>; readAt: number };
  /** Landing has inherited encryption keys. */
  'vault.changed': object;
  /** A service has started, and knows only the limits of its environment. */
  'limits.wanted': object;
}
export type SignalName = keyof Signals;

export function subjectOf(name: RequestName | SignalName): string {
  return `landfall.internal.${name}`;
}
