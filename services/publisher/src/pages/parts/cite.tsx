import type { Claim } from '@landfall/contracts';
import type { Resolved } from '@landfall/reviews';
import type { ComponentChildren, VNode } from 'preact';
import { addressOf } from '../addresses';
import { ENTRIES, JUDGES } from '../glossary';
import { Link, useReview } from './place';
import { MarkTags, Status } from './tags';
import { Prose, Words } from './text';

const MOST_STAND_INS = 3;

/** The only way in which a page refers to a record, so that none is ever named without its marks. */
export function Cite({ id, titled }: { id: string; titled?: boolean }): VNode {
  const { resolver } = useReview();
  const resolved = resolver.resolve(id);
  if (!resolved) return <span class="id">{id}</span>;
  const marks = resolved.kind === 'record' ? resolved.marks : [];
  const status = resolved.kind === 'record' ? resolved.record.status : undefined;
  const superseded = marks.some(({ kind }) => kind === 'superseded');
  return (
    <span class="cite">
      <Link to={addressOf(resolved)} title={titled ? undefined : titleOf(resolved)}>
        <span class={superseded || status === 'withdrawn' ? 'id struck' : 'id'}>{id}</span>
        {titled && [' ', <Words text={titleOf(resolved)} />]}
      </Link>
      {titled && status && status !== 'wired' && status !== 'withdrawn' && [' ', <Status status={status} />]}
      <MarkTags marks={marks} />
      {superseded && [' ', <StandIns id={id} />]}
    </span>
  );
}

/** The record's own page lists them all. */
function StandIns({ id }: { id: string }): VNode {
  const ids = useReview().standIns.get(id) ?? [];
  return (
    <span class="instead">
      (now <CiteRun ids={ids.slice(0, MOST_STAND_INS)} />
      {ids.length > MOST_STAND_INS && ` and ${ids.length - MOST_STAND_INS} more`})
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

interface CitedProps {
  claim: Claim;
  id?: string;
  /** Goes above the text. */
  children?: ComponentChildren;
  below?: ComponentChildren;
}

/** Text, with what it rests on in the margin. */
export function Cited({ claim, id, children, below }: CitedProps): VNode {
  return (
    <div class="cited" id={id}>
      <div>
        {children}
        <Prose text={claim.text} />
        {below}
      </div>
      <CiteList ids={claim.cites} />
    </div>
  );
}
