import type { Citation } from '@landfall/contracts';
import { cut } from '@landfall/reviews';
import type { VNode } from 'preact';
import { sourceAddress } from '../addresses';
import { Link, usePlace, useReview } from '../parts/place';
import { Path } from '../parts/text';
import type { Review } from '../review';
import { counted, lineRange } from '../wording';
import { Lines } from './lines';

const BRIEF_LINES = 16;
const LONGEST_LINE = 400;

/** With `brief`, the start of the first citation and links to the others. A page of many records stays small so. */
export function Excerpts({ citations, brief }: { citations: Citation[]; brief?: boolean }): VNode {
  const shown = brief ? citations.slice(0, 1) : citations;
  return (
    <div class="excerpts">
      {shown.map((citation) => (
        <Excerpt citation={citation} most={brief ? BRIEF_LINES : Infinity} />
      ))}
      {citations.slice(shown.length).map((citation) => (
        <p class="also">
          <Where citation={citation} />
        </p>
      ))}
    </div>
  );
}

function Excerpt({ citation, most }: { citation: Citation; most: number }): VNode {
  const { review, highlighter } = usePlace();
  const whole = cut(review.source, citation);
  const lines = whole.slice(0, most);
  const long = lines.filter((line) => line.length > LONGEST_LINE).length;
  const omissions = [
    whole.length > most && counted(whole.length - most, 'more line'),
    long > 0 && `the rest of ${counted(long, 'long line')}`,
  ].filter(Boolean);
  return (
    <figure class="exhibit">
      <figcaption>
        <Where citation={citation} />
      </figcaption>
      <Lines html={highlighter.htmlOf(citation.path, lines.map(clipped))} first={citation.from} />
      {omissions.length > 0 && (
        <p class="omitted">
          <Link to={addressIn(review, citation)}>See {omissions.join(' and ')}</Link>
        </p>
      )}
    </figure>
  );
}

function Where({ citation }: { citation: Citation }): VNode {
  return (
    <Link to={addressIn(useReview(), citation)} class="where">
      <Path path={citation.path} /> <span class="unbroken">{lineRange(citation)}</span>
    </Link>
  );
}

function addressIn({ citedFiles }: Review, { path, from }: Citation): string {
  return sourceAddress(citedFiles.get(path)?.number ?? 0, from);
}

function clipped(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}…` : line;
}
