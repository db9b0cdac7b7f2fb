import { count } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { useScene } from '../frame/scene';
import { Commit, EffortLink } from '../parts/words';
import { number } from '../text/amounts';
import { captionOf, POINT_TONES } from './points';

const MOST_BEADS = 8;

/** The line from the trunk outwards. Each stretch is the submissions that one gate stands for, and ends at its point. */
export function Track(): VNode {
  const { trunk, points, placed } = useScene().overview;
  const beyond = placed - (points.at(-1)?.place ?? 0);
  return (
    <section class="card" aria-label="The points of the line">
      <ol class="track">
        <li class="trunk sea">
          <strong>{trunk.branch}</strong>
          <span class="rail">
            <i class="node" />
          </span>
          <Commit id={trunk.commit} />
        </li>
        {points.map((point, at) => (
          <li key={point.effort} class={`stretch ${POINT_TONES[point.state]}`}>
            <EffortLink name={point.effort} />
            <span class="rail">
              <Beads amount={point.place - (points[at - 1]?.place ?? 0) - 1} />
              <i class="node">{point.place}</i>
            </span>
            <span class="caption">{captionOf(point)}</span>
          </li>
        ))}
        <li class="beyond plain">
          <span />
          <span class="rail">
            <Beads amount={beyond} />
          </span>
          <span class="caption">
            {placed === 0 ? 'The line is clear' : beyond > 0 && `${count(beyond, 'submission')} not yet probed`}
          </span>
        </li>
      </ol>
    </section>
  );
}

function Beads({ amount }: { amount: number }): VNode {
  const drawn = amount > MOST_BEADS ? 2 : Math.max(amount, 0);
  const beads = (): VNode[] => Array.from({ length: drawn }, (_, at) => <i key={at} class="bead" />);
  if (amount <= MOST_BEADS) return <>{beads()}</>;
  return (
    <>
      {beads()}
      <i class="many" aria-hidden="true">
        {number(amount - 2 * drawn)} more
      </i>
      {beads()}
    </>
  );
}
