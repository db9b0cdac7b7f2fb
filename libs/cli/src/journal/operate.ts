import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Answer, Input } from '@landfall/contracts';
import { count, leasesBoundary, type Outcome, policies, type Policy, type Verb } from '@landfall/contracts/plain';
import type { Remote } from '../checkout/place';
import { interrupted, interruptedRefusal, pause } from '../program/interruption';
import { say } from '../terminal/reply';
import { plainLine } from '../terminal/text';
import { sessionMarker } from './marker';

/** Where an operation is written down. */
export interface Subject extends Pick<Remote, 'server' | 'repository'> {
  effort?: string;
}

export interface Intent {
  verb: Verb;
  detail?: string;
  slots?: number;
}

export interface Hold {
  lease: string;
  slot: number | null;
  /** Asks the registry whether the lease still stands. */
  confirm: () => Promise<Outcome<unknown>>;
}

type Ending = Pick<Input<'journal.close'>, 'outcome' | 'exit_code'>;

const LONGEST_DETAIL = 100;
const RETRY_MS = 5000;
const POLL_MS = 100;

/**
 * Does `work` under an entry in the journal, holding what the verb's policy asks for until the work ends, however it
 * ends. A verb that holds nothing goes ahead without the server, and its entry is written once the server is back.
 */
export async function operate<Data>(
  { server, repository, effort }: Subject,
  { verb, detail = '', slots }: Intent,
  work: (hold: Hold) => Promise<Outcome<Data>>,
): Promise<Outcome<Data>> {
  const policy: Policy = policies[verb];
  const holdsSomething = leasesBoundary(policy) || policy.takesSlot === true;
  const lease = randomUUID();
  const entry = {
    ...{ repository, effort, lease, verb, slots, host: hostname(), pid: process.pid },
    detail: [...plainLine(detail)].slice(0, LONGEST_DETAIL).join('') || undefined,
    session: policy.effects.includes('session') ? lease : sessionMarker(),
  };
  const brief = server.briefly();
  const enter = (): Answer<'journal.enter'> => (holdsSomething ? server : brief).call('journal.enter', entry);
  // If this does not get through, the lease lapses by itself.
  const close = (ending: Ending): Promise<unknown> => brief.call('journal.close', { repository, lease, ...ending });

  const entered = await inTurn(enter);
  if (interrupted.aborted) {
    // The server may have granted a request whose answer was cut off.
    await close({ outcome: 'cancelled' });
    return interruptedRefusal();
  }
  if (!entered.ok && holdsSomething) return entered;
  if (!entered.ok) sayUnrecorded(entered.error.code);

  const renew = (): void => void brief.call('journal.enter', entry);
  const renewals = setInterval(renew, entered.ok ? entered.data.lease_ms / 3 : RETRY_MS);
  let ending: Ending = { outcome: 'unavailable' };
  try {
    const outcome = await work({ lease, slot: entered.ok ? entered.data.slot : null, confirm: enter });
    ending = outcome.ok ? { outcome: 'ok' } : { outcome: outcome.error.code, exit_code: outcome.data.exit_code };
    return outcome;
  } finally {
    clearInterval(renewals);
    await close(ending);
  }
}

export function sayUnrecorded(code: string): void {
  say(`Going ahead without an entry in the journal [${code}].`);
}

/** Those further back ask less often, so that a long queue stays within its token's rate. */
async function inTurn(enter: () => Answer<'journal.enter'>): Answer<'journal.enter'> {
  for (let told: number | undefined; ;) {
    const entered = await enter();
    if (!entered.ok || entered.data.ahead === null) return entered;
    const { ahead, lease_ms } = entered.data;
    if (ahead !== told) say(`Waiting for a slot${ahead > 0 ? `, behind ${count(ahead, 'other')}` : ''}.`);
    told = ahead;
    await pause(Math.min(POLL_MS * (1 + ahead), lease_ms / 3));
  }
}
