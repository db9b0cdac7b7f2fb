import type { VNode } from 'preact';

/** A worker's words. Names in backticks are set as code, and nothing else in them is markup. */
export function Words({ text }: { text: string }): VNode {
  return <bdi>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</bdi>;
}

export function Prose({ text }: { text: string }): VNode {
  return (
    <p class="prose">
      <Words text={text.trim()} />
    </p>
  );
}

/** A long path wraps after its slashes, and its last part stands out. */
export function Path({ path }: { path: string }): VNode {
  const parts = path.split(/(?<=\/)/);
  return (
    <span class="path">
      {parts.slice(0, -1).map((folder) => [folder, <wbr />])}
      <b>{parts.at(-1)}</b>
    </span>
  );
}
