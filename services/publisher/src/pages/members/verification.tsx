import type { Judgment } from '@landfall/reviews';
import type { VNode } from 'preact';
import { Cite, Cited } from '../parts/cite';
import { Section } from '../parts/frame';
import { Limits } from '../parts/limits';
import { Member } from '../parts/member';
import { useReview } from '../parts/place';
import { Table } from '../parts/table';
import { Prose, Words } from '../parts/text';
import { anchors } from '../passages';
import { Excerpts } from '../source/excerpts';
import { counted } from '../wording';

export function VerificationPage({ judgment }: { judgment: Judgment }): VNode {
  const { summary, blockers, limits } = useReview().members[judgment];
  const outcome = `The judge's last round left ${counted(blockers.length, 'blocker')} and ${counted(limits.length, 'limit')}.`;
  return (
    <Member member={judgment}>
      <Prose text={summary} />
      <p class="notice">This verification is a model's assessment, and may be wrong.</p>
      <Section id="limits" heading="Limits" note={outcome}>
        <Limits judgment={judgment} />
      </Section>
      {judgment === 'record-verification' && <Verdicts />}
      {judgment === 'synthesis-verification' && <RecordFaults />}
    </Member>
  );
}

function Verdicts(): VNode {
  const rows = useReview().members['record-verification'].verdicts.map(({ record, verdict, note }) => [
    <Cite id={record} titled />,
    <span class="unbroken">{verdict}</span>,
    note && <Words text={note} />,
  ]);
  return (
    <Section id="verdicts" heading="Verdicts">
      <Table columns={['Record', 'Verdict', 'Note']} rows={rows} />
    </Section>
  );
}

function RecordFaults(): VNode {
  const faults = useReview().members['synthesis-verification'].record_faults;
  const note =
    faults.length > 0
      ? 'Records do not reopen. Each fault is stated as a limitation of the synthesis, and marks its record.'
      : 'The judge found none.';
  return (
    <Section id="faults" heading="Record faults" note={note}>
      {faults.map(({ record, problem, citations = [] }, index) => (
        <Cited
          id={anchors.fault(index)}
          claim={{ text: problem, cites: [record] }}
          below={<Excerpts citations={citations} brief />}
        >
          <h3>Record fault {index + 1}</h3>
        </Cited>
      ))}
    </Section>
  );
}
