import type { Call, OperationName, Output } from './operations';
import type { Actor } from './roles';

/** Requests that only services make of one another. */
interface InternalRequests {
  /** May this verb act on the effort now? With a lease, only if the lease still stands. */
  'boundary.admit': {
    request: { repository: string; effort: string; verb: string; lease?: string };
    reply: { fence?: number };
  };
  /** May this caller read or write this object, and how large may it be? */
  'object.admit': {
    request: { actor: Actor; key: string; access: 'read' | 'write'; claim?: string };
    reply: { limit?: { bytes: number; variable: string } };
  };
  /** Answers if the service can reach its database. */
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
}
export type SignalName = keyof Signals;

export function subjectOf(name: RequestName | SignalName): string {
  return `landfall.internal.${name}`;
}
