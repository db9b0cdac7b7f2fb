import { type Fault, type Refusal, refuse } from '@landfall/contracts';

/** A refusal must fit in a message, and a fault may quote a file's name. */
const MOST_FAULTS = 50;
const LONGEST_TEXT = 300;

export function notVerified(what: string, faults: Fault[]): Refusal {
  const shown = faults
    .slice(0, MOST_FAULTS)
    .map(({ at, problem }) => ({ at: at.slice(0, LONGEST_TEXT), problem: problem.slice(0, LONGEST_TEXT) }));
  const lines = shown.map(({ at, problem }) => `  ${at}: ${problem}`);
  if (faults.length > shown.length) lines.push(`  and ${faults.length - shown.length} more`);
  return refuse('not_verified', [what, ...lines].join('\n'), [], { faults: shown });
}
