import { type Refusal, refuse, step } from '@landfall/contracts';
import type { Lease } from './lease.entity';

/** A second call of these attaches to the first one's operation, and so shares its boundary. */
const REATTACHING_VERBS = ['done', 'accept'];

/** The refusal that `verb` meets while these leases stand, if any. */
export function contentionFor(verb: string, standing: Lease[]): Refusal | undefined {
  const rival = standing.find((lease) => lease.verb !== verb || !REATTACHING_VERBS.includes(verb));
  if (!rival) return undefined;
  return refuse(
    'boundary_held',
    `${rival.effort} is held by \`landfall ${rival.verb}\` (${rival.agent}, ${rival.process}). Nothing was changed.`,
    [rival.verb === 'done' ? step(['await'], 'to wait for it') : step(['status'], 'once it has finished')],
    { holder: { verb: rival.verb, agent: rival.agent, process: rival.process } },
  );
}

export function leaseLost(effort: string): Refusal {
  return refuse('lease_lost', `This command's hold on ${effort} lapsed, so its late request changed nothing.`, [
    step(['status'], 'to see where the effort stands'),
  ]);
}
