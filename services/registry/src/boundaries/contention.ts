import { type Policy, type Refusal, refuse, step } from '@landfall/contracts';
import type { Entry } from '../journal/entry';

/** The refusal that `verb` meets while these entries hold the boundary, if any. */
export function contentionFor(verb: string, { boundary }: Policy, holders: Entry[]): Refusal | undefined {
  const rival = holders.find((holder) => holder.verb !== verb || boundary !== 'shared');
  if (!rival) return undefined;
  const process = `process ${rival.pid} on ${rival.host}`;
  return refuse(
    'boundary_held',
    `${rival.effort} is held by \`landfall ${rival.verb}\` (${rival.agent}, ${process}). Nothing was changed.`,
    [rival.verb === 'done' ? step(['await'], 'to wait for it') : step(['progress'], 'to see whether it has finished')],
    { holder: { verb: rival.verb, agent: rival.agent, process } },
  );
}

export function leaseLost(): Refusal {
  return refuse('lease_lost', "This command's lease lapsed or was broken, so its late request changed nothing.", [
    step(['status'], 'to see where the effort stands'),
  ]);
}
