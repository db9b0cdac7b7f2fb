import { expect, test } from '@jest/globals';
import { type ChangedFile, parseConfig } from '@landfall/contracts';
import { fire } from './triggers';

const file = (id: string, mode = '100644') => ({ id, mode });
const edit = (path: string, more: Partial<ChangedFile> = {}): ChangedFile => ({
  path,
  before: file('1'),
  after: file('2'),
  lines: 2,
  ...more,
});

function firing(keys: string, ...changes: ChangedFile[]) {
  const config = parseConfig(
    Buffer.from(`[jobs.t]\nrun = "t"\n[checkpoints.docs]\npaths = ["docs/**"]\nquestion = "True?"\n${keys}`),
  );
  if (!config.ok) throw new Error(config.error.message);
  return fire(config.data.checkpoints, changes);
}

test.each<[string, ChangedFile[], boolean]>([
  ['', [edit('docs/a')], true],
  ['', [edit('src/a')], false],
  ['exclude_paths = ["docs/drafts"]', [edit('docs/drafts/a')], false],
  ['kinds = ["deleted"]', [edit('docs/a'), edit('docs/b', { before: undefined })], false],
  ['kinds = ["deleted"]', [edit('docs/a', { after: undefined })], true],
  ['min_changed_lines = 4', [edit('docs/a'), edit('src/a')], false],
  ['min_changed_lines = 4', [edit('docs/a'), edit('docs/b')], true],
  ['min_changed_lines = 4', [edit('docs/a.png', { lines: undefined })], true],
  ['unless_changed = ["CHANGELOG.md"]', [edit('docs/a'), edit('CHANGELOG.md')], false],
  ['mode = "off"', [edit('docs/a')], false],
])('with %j, %j fires: %s', (keys, changes, fires) => {
  expect(firing(keys, ...changes)).toHaveLength(fires ? 1 : 0);
});

test('makes a new subject of any difference in the definition, or in a matched file before or after', () => {
  const subjects = [
    firing('', edit('docs/a')),
    firing('min_changed_lines = 1', edit('docs/a')),
    firing('', edit('docs/b')),
    firing('', edit('docs/a', { before: file('0') })),
    firing('', edit('docs/a', { after: file('3') })),
    firing('', edit('docs/a', { after: file('2', '100755') })),
    firing('', edit('docs/a'), edit('docs/b')),
  ].map(([fired]) => fired?.subject);

  expect(new Set(subjects).size).toBe(subjects.length);
});

test('keeps the subject whatever else changes, and in whatever order', () => {
  expect(firing('', edit('docs/b'), edit('src/a'), edit('docs/a'))).toEqual(firing('', edit('docs/a'), edit('docs/b')));
});

test('covers every matched file in the subject, and not only those that it names', () => {
  const many = Array.from({ length: 80 }, (_, index) => edit(`docs/${100 + index}`));

  const [[first], [second]] = [
    firing('', ...many),
    firing('', ...many.slice(0, -1), edit('docs/179', { after: file('9') })),
  ];

  expect(first?.paths).toEqual(second?.paths);
  expect(first?.subject).not.toBe(second?.subject);
});
