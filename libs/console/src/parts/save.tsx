import type { Outcome } from '@landfall/contracts/plain';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  name: string;
  read: () => Promise<Outcome<Blob>>;
  children: ComponentChildren;
}

/** A plain link will not do: it would carry the cookie without the session's key. */
export function Save({ name, read, children }: Props): VNode {
  const [failure, setFailure] = useState<string>();
  const save = async (): Promise<void> => {
    const bytes = await read();
    setFailure(bytes.ok ? undefined : bytes.error.message);
    if (!bytes.ok) return;
    const href = URL.createObjectURL(bytes.data);
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <>
      <span role="status">{failure}</span>
      <button onClick={() => void save()}>{children}</button>
    </>
  );
}
