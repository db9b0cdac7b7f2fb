import type { EndedSubmission } from '@landfall/contracts';
import type { VNode } from 'preact';
import { useScene } from '../frame/scene';
import { Empty } from '../parts/loaded';
import { Age, type Tone } from '../parts/words';
import { duration, inWords } from '../text/amounts';

export const ENDING_TONES: Record<EndedSubmission['state'], Tone> = {
  landed: 'good',
  returned: 'bad',
  withdrawn: 'plain',
};

export function Endings({ endings }: { endings: EndedSubmission[] }): VNode {
  const { linkTo } = useScene();
  if (endings.length === 0) return <Empty>Nothing has landed yet.</Empty>;
  return (
    <ol class="endings" aria-label="Lately">
      {endings.map(({ id, effort, agent, state, code, landed_as, waited_ms, ended_at }) => (
        <li key={id} class={ENDING_TONES[state]}>
          <a
            class="name"
            href={landed_as ? linkTo('landing', { commit: landed_as }) : linkTo('effort', { name: effort })}
          >
            {effort}
          </a>
          <Age at={ended_at} />
          <span class="muted clipped">
            {state === 'landed'
              ? `Landed in ${duration(waited_ms)}`
              : state === 'returned'
                ? `Returned: ${inWords(code ?? '')}`
                : 'Withdrawn'}
            {` · ${agent}`}
          </span>
        </li>
      ))}
    </ol>
  );
}
