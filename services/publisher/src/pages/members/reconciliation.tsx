import type { Entry } from '@landfall/contracts';
import type { VNode } from 'preact';
import { ENTRIES } from '../glossary';
import { Cited } from '../parts/cite';
import { Section } from '../parts/frame';
import { Member } from '../parts/member';
import { useReview } from '../parts/place';
import { Prose } from '../parts/text';
import { claimOf } from '../passages';
import { Excerpts } from '../source/excerpts';

export function ReconciliationPage(): VNode {
  const { summary, entries } = useReview().members.reconciliation;
  const conflicts = entries.filter(({ kind }) => kind === 'conflict');
  const amendments = entries.filter(({ kind }) => kind !== 'conflict');
  return (
    <Member member="reconciliation">
      <Prose text={summary} />
      <Entries id="conflicts" heading="Unresolved conflicts" entries={conflicts} />
      <Entries id="amendments" heading="Amendments" entries={amendments} />
    </Member>
  );
}

function Entries({ id, heading, entries }: { id: string; heading: string; entries: Entry[] }): VNode {
  return (
    <Section id={id} heading={heading} note={entries.length === 0 && 'There are none.'}>
      {entries.map((entry) => (
        <Cited id={entry.id} claim={claimOf(entry)} below={<Excerpts citations={entry.citations ?? []} brief />}>
          <h3>
            <span class="id">{entry.id}</span> {ENTRIES[entry.kind]}
          </h3>
        </Cited>
      ))}
    </Section>
  );
}
