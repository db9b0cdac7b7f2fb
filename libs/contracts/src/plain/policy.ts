import type { OperationName } from '../operations';
import { step } from './command';
import { type Outcome, refuse, succeed } from './outcome';

/** For each class of effect, whether it changes state that Landfall owns. Only such state can justify a boundary. */
const LANDFALL_OWNS = {
  reads: false,
  'project-code': false,
  /** An open-ended child that has the terminal until a person ends it. */
  session: false,
  /** Landfall's record of what project code did. */
  captures: true,
  checkout: true,
  /** Efforts, gates, submissions and the line. */
  landing: true,
  /** Runs, their jobs and their reviews. */
  analysis: true,
  /** The server, its tokens and logins. */
  server: true,
};

export interface Policy {
  effects: readonly (keyof typeof LANDFALL_OWNS)[];
  /**
   * A `shared` boundary admits further calls of the same verb, which attach to the first one's operation.
   * `until-submitted` takes no lease: the verb is checked against the holders as its one request arrives.
   */
  boundary: 'none' | 'exclusive' | 'shared' | 'until-submitted';
  /** The request that does its work on the server, and so is refused while a different verb holds the boundary. */
  request?: OperationName;
  /** What must stay as it was for a capture to count: the boundary's lease, or the checkout's HEAD. */
  binds?: readonly ('lease' | 'head')[];
  /** It waits for one of its host's capacity slots. */
  takesSlot?: true;
}

export type Policies = Readonly<Record<string, Policy>>;

export function policyIn(table: Policies, verb: string): Outcome<Policy> {
  const policy = Object.hasOwn(table, verb) ? table[verb] : undefined;
  if (policy) return succeed(policy);
  return refuse('invalid_arguments', `"${verb}" is not a registered operation, so nothing was done.`, [
    step(['--help'], 'to see the commands'),
  ]);
}

export function leasesBoundary({ boundary }: Policy): boolean {
  return boundary === 'exclusive' || boundary === 'shared';
}

/** The verb whose boundary a request to the server belongs under, if any. */
export function verbBehind(table: Policies, request: OperationName): string | undefined {
  return Object.keys(table).find((verb) => table[verb]?.request === request);
}

/** Why a table may not be used. A sound one has no faults. */
export function faultsOfPolicies(table: Policies): string[] {
  return Object.entries(table).flatMap(([verb, policy]) => {
    const fault = faultOf(policy);
    return fault ? [`"${verb}" ${fault}.`] : [];
  });
}

function faultOf(policy: Policy): string | undefined {
  const { effects, boundary, request, binds = [] } = policy;
  if (effects.length === 0) return 'declares no effect';
  if (boundary !== 'none' && !effects.some((effect) => LANDFALL_OWNS[effect])) {
    return 'only runs project code, reads or is a session, so it may not declare a boundary';
  }
  if (boundary !== 'none' && effects.includes('session')) return 'is open-ended, so it may not declare a boundary';
  if (effects.includes('captures') && binds.length === 0) return 'must declare the state that its captures bind to';
  if (binds.includes('lease') && !leasesBoundary(policy)) return 'binds its captures to a lease that it never takes';
  if (request && boundary === 'none') return 'names a request to guard, but declares no boundary';
  return undefined;
}
