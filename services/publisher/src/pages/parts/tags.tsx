import type { Mark } from '@landfall/reviews';
import type { VNode } from 'preact';
import { MARKS, STATUSES } from '../glossary';

export function MarkTag({ kind }: { kind: Mark['kind'] }): VNode {
  return (
    <span class={`mark ${kind}`} title={MARKS[kind]}>
      {kind}
    </span>
  );
}

/** One for each kind, however many entries give it. */
export function MarkTags({ marks }: { marks: Mark[] }): VNode {
  return <>{[...new Set(marks.map(({ kind }) => kind))].map((kind) => [' ', <MarkTag kind={kind} />])}</>;
}

export function Status({ status }: { status: keyof typeof STATUSES }): VNode {
  return (
    <span class={`tag ${status}`} title={STATUSES[status]}>
      {status}
    </span>
  );
}
