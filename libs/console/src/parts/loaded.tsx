import type { ComponentChildren, VNode } from 'preact';
import type { Reading } from '../server/reading';

interface Props<Data> {
  reading: Reading<Data>;
  children: (data: Data) => ComponentChildren;
}

/** What was last read, or else why there is nothing. */
export function Loaded<Data>({ reading: { data, refusal }, children }: Props<Data>): VNode {
  if (data !== undefined) return <>{children(data)}</>;
  if (refusal) return <p class="notice bad">{refusal.error.message}</p>;
  return (
    <p class="empty loading" aria-busy="true">
      Loading…
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}
