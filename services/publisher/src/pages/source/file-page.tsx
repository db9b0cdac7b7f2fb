import type { VNode } from 'preact';
import { lineAnchor, SOURCES } from '../addresses';
import { Cite } from '../parts/cite';
import { Frame, Opening } from '../parts/frame';
import { Link, usePlace } from '../parts/place';
import { Path } from '../parts/text';
import type { CitedFile } from '../review';
import { counted, lineRange, shortId } from '../wording';
import { Lines } from './lines';

/** In a longer file, what lies between citations is one block. An element for each line would stall a browser. */
const MOST_NUMBERED = 20_000;

export function FilePage({ file }: { file: CitedFile }): VNode {
  const { review, highlighter } = usePlace();
  const { path, lines, citations } = file;
  const html = highlighter.htmlOf(path, lines);
  const starts = [...new Set(citations.map(({ from }) => from))].sort((one, other) => one - other);
  return (
    <Frame title={path}>
      <Opening kicker={<Link to={SOURCES}>Cited files</Link>} heading={<Path path={path} />}>
        <p class="byline">
          {counted(lines.length, 'line')} at commit <code>{shortId(review.overview.identity.commit)}</code>. Cited from{' '}
          {starts.map((line) => [<a href={`#${lineAnchor(line)}`}>line {line}</a>, ' '])}
        </p>
      </Opening>
      <div class="exhibit file">
        {stretchesOf(file).map(({ first, end }) => {
          const cited = citations.some(({ from, to }) => from <= first && first <= to);
          const rows = html.slice(first - 1, end - 1);
          return [
            <Notes citations={citations.filter(({ from }) => from === first)} line={first} />,
            <Lines
              html={cited || lines.length <= MOST_NUMBERED ? rows : [rows.join('\n')]}
              first={first}
              cited={cited}
            />,
          ];
        })}
      </div>
    </Frame>
  );
}

/** The file, divided wherever a citation begins or ends. `end` is the line after the last. */
function stretchesOf({ lines, citations }: CitedFile): { first: number; end: number }[] {
  const edges = new Set([1, ...citations.flatMap(({ from, to }) => [from, to + 1])]);
  const firsts = [...edges].filter((line) => line <= lines.length).sort((one, other) => one - other);
  return firsts.map((first, index) => ({ first, end: firsts[index + 1] ?? lines.length + 1 }));
}

function Notes({ citations, line }: { citations: CitedFile['citations']; line: number }): VNode | null {
  if (citations.length === 0) return null;
  return (
    <ul class="notes" id={lineAnchor(line)}>
      {citations.map((citation) => (
        <li>
          <span class="range">{lineRange(citation)}</span> {citation.fault && 'A fault found in '}
          <Cite id={citation.by} titled />
        </li>
      ))}
    </ul>
  );
}
