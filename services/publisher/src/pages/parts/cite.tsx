import type { Claim } from '@landfall/contracts';
import type { Mark, Resolved } from '@landfall/reviews';
import type { ComponentChildren, VNode } from 'preact';
import { addressOf } from '../addresses';
import { ENTRIES, JUDGES, MARKS, STATUSES } from '../glossary';
import { Link, useReview } from './place';
import { Prose, Words } from './text';

/** The only way in which a page refers to a record, so that none is ever named without its marks. */
export function Cite({ id, titled }: { id: string; titled?: boolean }): VNode {
  const { resolver } = useReview();
  const resolved = resolver.resolve(id);
  if (!resolved) return <span class="id">{id}</span>;
  const marks = new Set(resolved.kind === 'record' ? resolved.marks.map(({ kind }) => kind) : []);
  const struck = marks.has('superseded') || marks.has('withdrawn');
  const status = resolved.kind === 'record' ? resolved.record.status : undefined;
  return (
    <span class="cite">
      <Link to={addressOf(resolved)} title={titled ? undefined : titleOf(resolved)}>
        <span class={struck ? 'id struck' : 'id'}>{id}</span>
        {titled && [' ', <Words text={titleOf(resolved)} />]}
      </Link>
      {titled && status && status !== 'wired' && status !== 'withdrawn' && [' ', <Status status={status} />]}
      {[...marks].map((kind) => [' ', <MarkTag kind={kind} />])}
      {marks.has('superseded') && <span class="instead"> now {<CiteRun ids={resolver.currentFor(id)} />}</span>}
    </span>
  );
}

function titleOf(resolved: Resolved): string {
  switch (resolved.kind) {
    case 'record':
      return resolved.record.title;
    case 'entry':
      return ENTRIES[resolved.entry.kind];
    case 'limit':
      return `Limit of the ${JUDGES[resolved.judgment]}`;
  }
}

export function CiteRun({ ids }: { ids: string[] }): VNode {
  return <>{ids.map((id, index) => [index > 0 && ', ', <Cite id={id} />])}</>;
}

export function CiteList({ ids }: { ids: string[] }): VNode | null {
  if (ids.length === 0) return null;
  return (
    <ul class="cites" aria-label="Cites">
      {[...new Set(ids)].map((id) => (
        <li>
          <Cite id={id} titled />
        </li>
      ))}
    </ul>
  );
}

/** Text, with what it rests on in the margin. `children` go above the text. */
export function Cited({ claim, id, children }: { claim: Claim; id?: string; children?: ComponentChildren }): VNode {
  return (
    <div class="cited" id={id}>
      <div>
        {children}
        <Prose text={claim.text} />
      </div>
      <CiteList ids={claim.cites} />
    </div>
  );
}

export function MarkTag({ kind }: { kind: Mark['kind'] }): VNode {
  return (
    <span class={`mark ${kind}`} title={MARKS[kind]}>
      {kind}
    </span>
  );
}

export function Status({ status }: { status: keyof typeof STATUSES }): VNode {
  return (
    <span class={`tag ${status}`} title={STATUSES[status]}>
      {status}
    </span>
  );
}
