import type { Attempt } from './agents';
import type { Round } from './rounds';

const LAST_LINES_SHOWN = 20;

const hasLanded = ({ fate }: Attempt) => fate === 'landed';

export function reportRound(number: number, { attempts }: Round): void {
  console.log(`\nRound ${number}: ${attempts.filter(hasLanded).length} of ${attempts.length} landed`);
  for (const attempt of attempts) if (!hasLanded(attempt)) console.log(lineFor(attempt));
}

export function reportTotals(rounds: Round[], moves: number, differences: string[]): void {
  const sum = (read: (round: Round) => number) => rounds.reduce((total, round) => total + read(round), 0);
  const all = rounds.flatMap(({ attempts }) => attempts);
  const perRound = rounds.map(({ attempts }) => attempts.filter(hasLanded).length);
  const neverLanded = rounds.at(-1)?.attempts.filter((attempt) => !hasLanded(attempt)) ?? [];
  const lines = [
    `Landed: ${all.filter(hasLanded).length} (by round: ${perRound.join(', ')})`,
    `Returned from the line: ${all.filter(({ fate }) => fate === 'returned').length}`,
    `Never landed: ${neverLanded.length}`,
    ...neverLanded.flatMap((attempt) => [lineFor(attempt), ...lastWordsOf(attempt)]),
    `Moves of the trunk: ${moves}`,
    `Job runs: ${sum((round) => round.runsToProve)} to prove, ${sum((round) => round.runsToLand)} to land`,
    differences.length > 0
      ? `The final tree differs from the original history's in ${differences.join(', ')}`
      : "The final tree equals the original history's",
  ];
  console.log(`\n${lines.join('\n')}\n`);
}

/** Gives whether both checks passed. */
export function reportChecks(tips: number, red: string[], mergeFault: string | undefined): boolean {
  return [
    reportCheck(`Each of the trunk's ${tips} tips passes a cold run in a fresh clone`, red),
    reportCheck('The final tree equals a serial git merge in the landed order', mergeFault ? [mergeFault] : []),
  ].every(Boolean);
}

function reportCheck(claim: string, faults: string[]): boolean {
  console.log([`${faults.length === 0 ? 'PASS' : 'FAIL'}  ${claim}`, ...faults].join('\n'));
  return faults.length === 0;
}

function lineFor({ change, fate, why }: Attempt): string {
  return `  ${change.name}  ${change.subject}\n    ${fate}${why ? ` (${why})` : ''}`;
}

function lastWordsOf({ output }: Attempt): string[] {
  const lines = output?.trimEnd().split('\n') ?? [];
  return lines.slice(-LAST_LINES_SHOWN).map((line) => `    │ ${line}`);
}
