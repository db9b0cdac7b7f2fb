import type { ResolvedRecord } from '@landfall/reviews';
import type { VNode } from 'preact';
import { RECORDS_CSV } from '../addresses';
import { Cite, CiteRun } from '../parts/cite';
import { Frame, Opening, Section } from '../parts/frame';
import { Link, useReview } from '../parts/place';
import { Path, Prose, Words } from '../parts/text';
import type { Passage } from '../passages';
import { counted } from '../wording';
import { Key } from './key';

/** The page is its own index: the script only hides what does not match, and the field is hidden until it runs. */
export function SearchPage(): VNode {
  const { resolver, passages } = useReview();
  return (
    <Frame title="Records and claims">
      <Opening kicker="Index" heading="Records and claims">
        <p class="byline">
          <a href="#records">{counted(resolver.records.length, 'record')}</a>{' '}
          <a href="#claims">{counted(passages.length, 'claim')}</a> <a href="#key">What the labels mean</a>{' '}
          <Link to={RECORDS_CSV}>Records as CSV</Link>
        </p>
      </Opening>
      <div class="search" role="search" hidden>
        <input type="search" aria-label="Search records and claims" placeholder="Search by word, id, path or label" />
        <p class="quiet" role="status" />
      </div>
      <Section id="records" heading="Records">
        <ul class="rows results">
          {resolver.records.map((resolved) => (
            <RecordRow resolved={resolved} />
          ))}
        </ul>
      </Section>
      <Section id="claims" heading="Claims">
        <ul class="rows results">
          {passages.map((passage) => (
            <PassageRow passage={passage} />
          ))}
        </ul>
      </Section>
      <Key />
    </Frame>
  );
}

function RecordRow({ resolved }: { resolved: ResolvedRecord }): VNode {
  const { id, kind, status, statement, citations } = resolved.record;
  const paths = [...new Set(citations.map(({ path }) => path))];
  return (
    <li>
      <h3>
        <Cite id={id} titled />
      </h3>{' '}
      <Prose text={statement} />{' '}
      <p class="byline">
        {kind} · {status}
        {paths.map((path) => [' · ', <Path path={path} />])}
      </p>
    </li>
  );
}

function PassageRow({ passage }: { passage: Passage }): VNode {
  const { address, place, title, text, cites } = passage;
  return (
    <li>
      <h3>
        <Link to={address}>
          <span class="place">{place}</span> {title && <Words text={title} />}
        </Link>
      </h3>{' '}
      <Prose text={text} />{' '}
      <p class="byline">
        <CiteRun ids={cites} />
      </p>
    </li>
  );
}
