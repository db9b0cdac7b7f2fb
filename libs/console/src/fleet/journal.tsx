import type { JournalEntry } from '@landfall/contracts';
import type { VNode } from 'preact';
import { Empty } from '../parts/loaded';
import { Age, Badge, EffortLink, type Tone } from '../parts/words';
import { inWords } from '../text/amounts';

export function Journal({ entries }: { entries: JournalEntry[] }): VNode {
  if (entries.length === 0) return <Empty>None.</Empty>;
  return (
    <ul class="briefs">
      {entries.map((entry) => (
        <li key={entry.id}>
          <code class="clipped">{[entry.verb, entry.detail].filter(Boolean).join(' ')}</code>
          <Badge tone={toneOf(entry)}>
            {entry.state === 'waiting' ? 'waits for a slot' : inWords(entry.outcome ?? entry.state)}
          </Badge>
          <span class="muted">
            {entry.effort && (
              <>
                <EffortLink name={entry.effort} /> ·{' '}
              </>
            )}
            {entry.agent} on {entry.host}, process {entry.pid} · <Age at={entry.started_at} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function toneOf({ state, outcome }: JournalEntry): Tone {
  if (state === 'ended')
    return outcome === 'ok' ? 'good' : /^(pending|awaiting_)/.test(outcome ?? '') ? 'plain' : 'bad';
  return state === 'running' ? 'busy' : 'plain';
}
