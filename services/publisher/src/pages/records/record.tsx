import type { Search, SourceRecord } from '@landfall/contracts';
import { recordsOf, type ResolvedRecord } from '@landfall/reviews';
import type { VNode } from 'preact';
import { KINDS, MARKS } from '../glossary';
import { Cite, CiteList } from '../parts/cite';
import { useReview } from '../parts/place';
import { MarkTag, MarkTags, Status } from '../parts/tags';
import { Path, Words } from '../parts/text';
import { Excerpts } from '../source/excerpts';

/** A record's id, status, kind, verdict and marks, in one line. */
export function Standing({ resolved }: { resolved: ResolvedRecord }): VNode {
  const { id, kind, status, fault } = resolved.record;
  const verdict = useReview().verdicts.get(id)?.verdict;
  return (
    <p class="label">
      <span class="id">{id}</span> {status !== 'withdrawn' && <Status status={status} />}{' '}
      <span title={KINDS[kind]}>{kind}</span>
      {fault && [' · ', <strong>a fault</strong>]}
      {verdict && ` · judged ${verdict}`}
      <MarkTags marks={resolved.marks} />
    </p>
  );
}

/** Each reason not to take a record at its word, in full. */
export function Marks({ resolved }: { resolved: ResolvedRecord }): VNode {
  const { resolver } = useReview();
  const { id } = resolved.record;
  const othersIn = (by: string | null): string[] => {
    const given = resolver.resolve(by ?? '');
    return given?.kind === 'entry' ? recordsOf(given.entry).filter((each) => each !== id) : [];
  };
  return (
    <>
      {resolved.marks.map(({ kind, by, text }) => (
        <div class={`caveat ${kind}`}>
          <p>
            <MarkTag kind={kind} /> {by && [<Cite id={by} />, ' ']}
            {/* A withdrawn record's statement is already the reason. */}
            <Words text={kind === 'withdrawn' ? MARKS.withdrawn : text} />
          </p>
          {kind === 'superseded' && [<p class="label">In its place</p>, <CiteList ids={resolver.currentFor(id)} />]}
          {kind === 'disputed' && [<p class="label">In conflict with</p>, <CiteList ids={othersIn(by)} />]}
        </div>
      ))}
    </>
  );
}

export function RecordEvidence({ record, brief }: { record: SourceRecord; brief?: boolean }): VNode {
  const { citations, searched = [] } = record;
  return (
    <div>
      {searched.length > 0 && <Searches searched={searched} />}
      <Excerpts citations={citations} brief={brief} />
    </div>
  );
}

function Searches({ searched }: { searched: Search[] }): VNode {
  return (
    <figure class="exhibit">
      <figcaption>Where the analyst searched</figcaption>
      <ul class="searches">
        {searched.map(({ pattern, under, except }) => (
          <li>
            <code>{pattern}</code> in {under ? <Path path={under} /> : 'the whole source'}
            {except && (
              <>
                , except <Path path={except} />
              </>
            )}
          </li>
        ))}
      </ul>
    </figure>
  );
}
