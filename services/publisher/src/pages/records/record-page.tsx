import { reportMember, type ResolvedRecord } from '@landfall/reviews';
import type { VNode } from 'preact';
import { memberAddress } from '../addresses';
import { KINDS, STATUSES, VERDICTS } from '../glossary';
import { Cite } from '../parts/cite';
import { Frame, Opening } from '../parts/frame';
import { Link, useReview } from '../parts/place';
import { Prose, Words } from '../parts/text';
import { passagesCiting } from '../review';
import { Marks, RecordEvidence, Standing } from './record';

export function RecordPage({ resolved }: { resolved: ResolvedRecord }): VNode {
  const { record, analyst } = resolved;
  const member = reportMember(analyst);
  const report = useReview().chapters.find((each) => each.member === member)?.name;
  const kicker = ['A record of ', <Link to={memberAddress(member, record.id)}>{report}</Link>];
  return (
    <Frame title={`${record.id} ${record.title}`}>
      <Opening kicker={kicker} heading={<Words text={record.title} />}>
        <Standing resolved={resolved} />
      </Opening>
      <article class="beside whole">
        <div>
          <Prose text={record.statement} />
          <Marks resolved={resolved} />
          <Facts resolved={resolved} />
          <CitedBy id={record.id} />
        </div>
        <RecordEvidence record={record} />
      </article>
      <Neighbours resolved={resolved} />
    </Frame>
  );
}

function Facts({ resolved }: { resolved: ResolvedRecord }): VNode {
  const { id, kind, status } = resolved.record;
  const judged = useReview().verdicts.get(id);
  return (
    <dl class="facts">
      <dt>Status</dt>
      <dd>
        <b>{status}:</b> {STATUSES[status]}
      </dd>
      <dt>Kind</dt>
      <dd>
        <b>{kind}:</b> {KINDS[kind]}
      </dd>
      {judged && [
        <dt>Verdict</dt>,
        <dd>
          <b>{judged.verdict}:</b> {VERDICTS[judged.verdict]}
        </dd>,
      ]}
      {judged?.note && [
        <dt>Judge's note</dt>,
        <dd>
          <Words text={judged.note} />
        </dd>,
      ]}
    </dl>
  );
}

function CitedBy({ id }: { id: string }): VNode {
  const passages = passagesCiting(useReview(), id);
  return (
    <>
      <h2 class="kicker">Cited by</h2>
      {passages.length === 0 && <p class="quiet">No other member cites this record.</p>}
      <ul class="cites">
        {passages.map(({ address, place, title }) => (
          <li>
            <Link to={address}>
              <span class="place">{place}</span> {title && <Words text={title} />}
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}

function Neighbours({ resolved }: { resolved: ResolvedRecord }): VNode {
  const { records } = useReview().resolver;
  const index = records.indexOf(resolved);
  const sides = Object.entries({ Previous: records[index - 1], Next: records[index + 1] });
  return (
    <nav class="neighbours" aria-label="Neighbouring records">
      {sides.map(([side, neighbour]) => (
        <p>{neighbour && [<span class="kicker">{side}</span>, <Cite id={neighbour.record.id} titled />]}</p>
      ))}
    </nav>
  );
}
