import { count, type Fault, type Refusal, refuse, someOf } from '@landfall/contracts';

/** A refusal must fit in a message, and a fault may quote a file's name. */
const MOST_FAULTS = 50;
const LONGEST_TEXT = 300;

export function notVerified(what: string, faults: Fault[]): Refusal {
  const shown = faults
    .slice(0, MOST_FAULTS)
    .map(({ at, problem }) => ({ at: at.slice(0, LONGEST_TEXT), problem: problem.slice(0, LONGEST_TEXT) }));
  const places = someOf([...new Set(shown.map(({ at }) => at))]);
  return refuse('not_verified', `${what} It has ${count(faults.length, 'fault')}, at ${places}.`, [], {
    faults: shown,
  });
}
