import type { Draft, SourceRecord } from '@landfall/contracts';

/** Adds a record to the first report, with the verdict that it needs. */
export function declare({ members }: Draft, record: Pick<SourceRecord, 'id'> & Partial<SourceRecord>): void {
  const plain = {
    kind: 'route',
    status: 'wired',
    title: 'A title',
    statement: 'A statement.',
  } satisfies Partial<SourceRecord>;
  members.reports.architecture?.records.push({ ...plain, citations: [], ...record });
  members['record-verification'].verdicts.push({ record: record.id, verdict: 'supported' });
}

/** Gives the sample the marks that it lacks, and a supersession in two steps: ARC-3, then ARC-2, then DAT-1. */
export function withEveryMark(draft: Draft): void {
  const { members } = draft;
  const citations = [{ path: 'src/cart.js', from: 2, to: 2, words: 'reduce' }];
  declare(draft, { id: 'ARC-3', status: 'claimed', citations });
  declare(draft, { id: 'ARC-4', status: 'withdrawn' });
  members.reconciliation.entries.push({ id: 'REC-4', kind: 'superseded', record: 'ARC-3', by: ['ARC-2'], text: 'No.' });
  members.synthesis.findings.unshift({
    title: 'A small thing',
    severity: 'low',
    text: 'It is so.',
    cites: ['ARC-3', 'SEC-2'],
  });
  members['profile-verification'].limits.push({ id: 'PLIM-1', text: 'One value rests on little.', records: ['ARC-4'] });
  const fault = { record: 'ARC-1', problem: 'It overlooks discounts.', misleading: false, citations };
  members['synthesis-verification'].record_faults.push(fault);
}

export const MARKUP = `</pre></title>"'><img src=x><b id=planted>&amp; **bold** [link](x) \u202Eevil`;
export const ODD_PATH = `../odd dir/#?%20<b id=planted>\n${'p'.repeat(200)}.js`;

/** Puts markup and a very long word in all that a worker or the source can write. */
export function withHostileText(draft: Draft): void {
  const text = `// ${MARKUP}\nconst s = \`${MARKUP}\n\`;\n${'w'.repeat(3000)}\n`;
  for (const [index, path] of [ODD_PATH, 'notes.unknown'].entries()) {
    draft.source.push({ path, text });
    declare(draft, { id: `ARC-${8 + index}`, citations: [{ path, from: 1, to: 4, words: 'const s' }] });
  }
  const fields =
    /^(title|statement|text|coverage|summary|reason|subject|about|heading|note|problem|pattern|under|worker|model|question|meaning)$/;
  const spoil = (key: string, value: unknown): unknown => (fields.test(key) ? `${MARKUP} ${'W'.repeat(40)}` : value);
  const { identity, members } = draft;
  Object.assign(draft, JSON.parse(JSON.stringify({ identity, members }, spoil)));
  for (const [index, author] of draft.identity.authors.entries()) author.worker += index;
}
