import { expect, it } from '@jest/globals';
import { outlineOf } from './folders';

const file = (path: string, lines: number) => ({ path, lines, bytes: lines, unread: null });
const files = [
  file('README.md', 1),
  ...['a', 'b', 'c'].flatMap((name) => [file(`src/core/${name}.ts`, 100), file(`test/${name}.ts`, 10)]),
];

it('opens the largest folders first, as far as there is room, and loses no file', () => {
  const rows = (room: number) =>
    outlineOf(files, room).map(({ path, files: held }) => (held ? `${path} ${held}` : path));

  expect(rows(1)).toEqual(['README.md', 'src/ 3', 'test/ 3']);
  expect(rows(5)).toEqual(['README.md', 'src/core/a.ts', 'src/core/b.ts', 'src/core/c.ts', 'test/ 3']);
  expect(rows(7)).toHaveLength(7);
});
