import type { Report } from '@landfall/contracts';
import { reportMember } from '@landfall/reviews';
import type { VNode } from 'preact';
import { addressOf } from '../addresses';
import { Section } from '../parts/frame';
import { Member } from '../parts/member';
import { Link, useReview } from '../parts/place';
import { Prose, Words } from '../parts/text';
import { Key } from '../records/key';
import { Marks, RecordEvidence, Standing } from '../records/record';
import { passagesCiting } from '../review';
import { counted } from '../wording';

export function ReportPage({ analyst, report }: { analyst: string; report: Report }): VNode {
  const review = useReview();
  const records = review.resolver.records.filter((each) => each.analyst === analyst);
  const howCited = (id: string): string => {
    const { length } = passagesCiting(review, id);
    return length > 0 ? `Cited in ${counted(length, 'place')}` : 'Not cited';
  };
  return (
    <Member member={reportMember(analyst)}>
      <Section id="coverage" heading="Coverage">
        <Prose text={report.coverage} />
      </Section>
      <Section id="records" heading="Records" note={<a href="#key">What the labels mean</a>}>
        {records.map((resolved) => (
          <article class="beside" id={resolved.record.id}>
            <div>
              <Standing resolved={resolved} />
              <h3>
                <Link to={addressOf(resolved)}>
                  <Words text={resolved.record.title} />
                </Link>
              </h3>
              <Prose text={resolved.record.statement} />
              <Marks resolved={resolved} />
              <p class="byline">
                <Link to={addressOf(resolved)}>All its evidence</Link> {howCited(resolved.record.id)}
              </p>
            </div>
            <RecordEvidence record={resolved.record} brief />
          </article>
        ))}
      </Section>
      <Key />
    </Member>
  );
}
