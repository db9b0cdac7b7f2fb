import type { Scope } from '@landfall/contracts';
import type { VNode } from 'preact';
import { Section } from '../parts/frame';
import { Member } from '../parts/member';
import { useReview } from '../parts/place';
import { Table } from '../parts/table';
import { Path, Prose, Words } from '../parts/text';

export function ScopePage(): VNode {
  const { subject, disposition, reason, areas, excluded } = useReview().members.scope;
  return (
    <Member member="scope">
      <div class="lede">
        <Prose text={subject} />
      </div>
      <Section id="disposition" heading={`Disposition: ${disposition}`}>
        <Prose text={reason} />
      </Section>
      <Areas id="areas" heading="To be read" areas={areas} />
      <Areas id="excluded" heading="Left out" areas={excluded} />
    </Member>
  );
}

function Areas({ id, heading, areas }: { id: string; heading: string; areas: Scope['areas'] }): VNode {
  const rows = areas.map(({ path, about }) => [<Path path={path} />, <Words text={about} />]);
  return (
    <Section id={id} heading={heading} note={rows.length === 0 && 'Nothing was named.'}>
      <Table columns={['Path', 'About']} rows={rows} />
    </Section>
  );
}
