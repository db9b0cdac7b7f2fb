import { expect, it } from '@jest/globals';
import { withSection } from './section';

const [BEGIN, END] = ['<!-- landfall:begin -->', '<!-- landfall:end -->'];

function written(bytes: string, body = 'One.\nTwo.'): string {
  const outcome = withSection(Buffer.from(bytes, 'latin1'), body);
  if (!outcome.ok) throw new Error(outcome.error.message);
  return outcome.data.toString('latin1');
}

it.each([
  ['nothing', '', ''],
  ['a last newline', '# Notes\n', '\n'],
  ['no last newline', '# Notes', '\n\n'],
  ['CRLF', '# Notes\r\nMore', '\r\n\r\n'],
  ['a byte-order mark', '\xEF\xBB\xBF# Notes\n\n', ''],
  ['bytes that are not UTF-8', 'caf\xE9\n', '\n'],
  ['a marker in its prose', `Keep \`${BEGIN}\` as it is.\n`, '\n'],
])('adds the section once to a file with %s', (_what, before, gap) => {
  const after = written(before);

  expect(after.startsWith(before + gap + BEGIN)).toBe(true);
  expect(written(after)).toBe(after);
});

it.each([
  ['\xEF\xBB\xBF', ''],
  ['caf\xE9\r\n', '\r\nAfter\nmixed'],
])('replaces only what is between the markers', (head, tail) => {
  const after = written(`${head}${BEGIN}\r\nOld.\r\n${END}${tail}`, "$& and $'\nTwo.");

  expect(after.startsWith(head + BEGIN) && after.endsWith(END + tail)).toBe(true);
  expect(after).toContain("\r\n$& and $'\r\nTwo.\r\n");
  expect(after).not.toContain('Old.');
});

it.each([
  [`Notes\n${BEGIN}\nMine`, `${BEGIN} on line 2`],
  [`${END}\n`, `${END} on line 1`],
  [`${END}\n${BEGIN}\n`, 'damaged markers'],
  [`${BEGIN}\n${END}\n${BEGIN}\n${END}\n`, `${END} on line 4`],
  ['#\0 \0', 'UTF-16'],
])('refuses %j', (file, reason) => {
  expect(withSection(Buffer.from(file), 'Body')).toMatchObject({
    error: { code: 'invalid_config', message: expect.stringContaining(reason) },
  });
});
