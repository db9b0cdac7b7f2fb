import type { VNode } from 'preact';

interface LinesProps {
  /** From the highlighter, and from nowhere else. */
  html: string[];
  first: number;
  cited?: boolean;
}

/** The numbers are drawn by the styles, so that they are not copied with the text. */
export function Lines({ html, first, cited }: LinesProps): VNode {
  const __html = html
    .map((row, index) => `<span data-line="${first + index}" data-indent="${indentOf(row)}">${row}\n</span>`)
    .join('');
  return <pre class={cited ? 'lines quoted' : 'lines'} dangerouslySetInnerHTML={{ __html }} />;
}

/** So that a line which wraps goes on under its own start. */
function indentOf(row: string): number {
  return /^(?:<[^>]*>)?( *)/.exec(row)?.[1]?.length ?? 0;
}
