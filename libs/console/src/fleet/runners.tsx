import type { RunnerView } from '@landfall/contracts';
import { count } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { Card } from '../parts/layout';
import { Empty, Loaded } from '../parts/loaded';
import { Badge, type Tone } from '../parts/words';
import { call } from '../server/calls';
import { useReading } from '../server/reading';

const TONES: Record<RunnerView['state'], Tone> = { ready: 'good', draining: 'due', drained: 'plain', gone: 'bad' };

/** Only an admin may list them. */
export function Runners(): VNode {
  const listed = useReading([], (signal) => call('admin.runners', {}, signal), { everyMs: 5000 });
  return (
    <Card title="Runners">
      <Loaded reading={listed}>
        {({ runners }) =>
          runners.length === 0 ? (
            <Empty>None.</Empty>
          ) : (
            <ul class="briefs">
              {runners.map(({ name, state, labels, busy, slots }, at) => (
                <li key={at}>
                  <span class="name">{name}</span>
                  <Badge tone={TONES[state]}>{state}</Badge>
                  <span class="muted clipped">
                    {[`${busy} of ${count(slots, 'slot')} in use`, ...labels].join(' · ')}
                  </span>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
