import { type Outcome, refuse, step, succeed } from '@landfall/contracts/plain';

export const AGENTS_FILE = 'AGENTS.md';

const BEGIN = '<!-- landfall:begin -->';
const END = '<!-- landfall:end -->';
const NOTICE = '<!-- Written by `landfall instructions`, which replaces everything between these markers. -->';

/** A marker counts only on a line of its own, so that prose may mention one. The file may open with a byte-order mark. */
const MARKER = new RegExp(`(?<=^(?:\xEF\xBB\xBF)?[ \t]*)(?:${BEGIN}|${END})(?=[ \t]*$)`, 'gm');

/** The file with `body` as its Landfall section. Every byte outside the markers is kept. */
export function withSection(file: Buffer, body: string): Outcome<Buffer> {
  if (file.includes(0)) return unfit('holds NUL bytes, as UTF-16 does. Save it as UTF-8');
  // Latin-1 has one character for each byte, so offsets are exact and the real encoding does not matter.
  const text = file.toString('latin1');
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const section = [BEGIN, NOTICE, '', '## Landing work', '', body, '', END].join('\n').replaceAll('\n', newline);
  const spliced = (from: number, to: number, inserted: string): Outcome<Buffer> =>
    succeed(Buffer.concat([file.subarray(0, from), Buffer.from(inserted), file.subarray(to)]));

  const markers = [...text.matchAll(MARKER)];
  const [first, second] = markers;
  if (!first) {
    const gap = text === '' || /\n\r?\n$/.test(text) ? 0 : text.endsWith('\n') ? 1 : 2;
    return spliced(file.length, file.length, newline.repeat(gap) + section + newline);
  }
  if (markers.length === 2 && first[0] === BEGIN && second?.[0] === END)
    return spliced(first.index, second.index + END.length, section);

  const found = markers.map((marker) => `${marker[0]} on line ${text.slice(0, marker.index).split('\n').length}`);
  return unfit(`has damaged markers: ${found.join(', ')}.\nIt needs one ${BEGIN} and then one ${END}, or neither`);
}

function unfit(why: string): Outcome<never> {
  return refuse('invalid_config', `${AGENTS_FILE} ${why}. Nothing was written.`, [
    step(['instructions'], 'once that is mended'),
  ]);
}
