import type { VNode } from 'preact';

interface LinesProps {
  /** From the highlighter, and from nowhere else. */
  html: string[];
  first: number;
  cited?: boolean;
}

/** Past this, lines are one block under the first one's number. An element for each would stall a browser. */
const MOST_NUMBERED = 5000;

/** The numbers are drawn by the styles, so that they are not copied with the text. */
export function Lines({ html, first, cited }: LinesProps): VNode {
  const rows = html.length > MOST_NUMBERED ? [html.join('\n')] : html;
  const __html = rows.map((row, index) => `<span data-line="${first + index}">${row}\n</span>`).join('');
  return <pre class={cited ? 'lines quoted' : 'lines'} dangerouslySetInnerHTML={{ __html }} />;
}
