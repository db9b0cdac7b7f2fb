import type { Agents, Attempt } from './agents';
import { fetchTrunk, type History } from './rewind';

export interface Round {
  attempts: Attempt[];
  runsToProve: number;
  runsToLand: number;
}

/** All that proves green is accepted at once. The rest tries again on the newer trunk, for as long as any lands. */
export async function* playRounds({ changes, clone, stage }: History, agents: Agents): AsyncGenerator<Round> {
  for (let waiting = changes; waiting.length > 0;) {
    const trunk = await fetchTrunk(clone);
    stage.forget();
    const setbacks = await Promise.all(waiting.map((change) => agents.prove(change, trunk)));
    const runsToProve = stage.runs().length;
    const attempts = await Promise.all(waiting.map(async (change, index) => setbacks[index] ?? agents.land(change)));
    yield { attempts, runsToProve, runsToLand: stage.runs().length - runsToProve };

    const left = attempts.filter(({ fate }) => fate !== 'landed').map(({ change }) => change);
    if (left.length === waiting.length) return;
    waiting = left;
  }
}

/** The commit of each effort that was told it had landed. */
export function submittedCommits(rounds: Round[]): Map<string, string> {
  const attempts = rounds.flatMap((round) => round.attempts);
  return new Map(attempts.flatMap(({ change, submitted }) => (submitted ? [[change.name, submitted]] : [])));
}
