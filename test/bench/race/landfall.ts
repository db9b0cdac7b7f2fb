import type { Outcome } from '@landfall/contracts';
import { stringify } from 'smol-toml';
import { type Effort, Fleet, type Reply } from '../../harness/fleet';
import { type HostOptions, UNTIL_IT_ENDS, withLandfall } from '../host';
import type { Contender } from './contender';

type Accept = (fleet: Fleet, effort: Effort) => Promise<Reply | Outcome<unknown>>;

const accepts = {
  CLI: (_fleet, effort) => effort.accept(...UNTIL_IT_ENDS),
  HTTP: ({ agent }, effort) => agent.accept(effort),
} satisfies Record<string, Accept>;

/** Authors always prove through the CLI. `way` is how they accept. */
export function landfall(way: keyof typeof accepts, options: HostOptions): Contender {
  return {
    name: `Landfall (${way})`,
    withQueue: (gate, use) =>
      withLandfall(options, async (deployment) => {
        const fleet = await Fleet.on(deployment, { gate: () => stringify({ jobs: { gate: { run: gate } } }) });
        return use({
          upstream: fleet.upstream,
          async commit(change) {
            const effort = await fleet.commit(change);

            return {
              prove: () => effort.cli.must('done', ...UNTIL_IT_ENDS),
              async land() {
                const outcome = await accepts[way](fleet, effort);
                return { ok: outcome.ok, output: JSON.stringify(outcome) };
              },
            };
          },
        });
      }),
  };
}
