import { expect, it } from '@jest/globals';
import { packFiles, unpackFiles } from './archive';

it('gives back the very bytes that were packed', async () => {
  const files = new Map([
    ['empty.txt', Buffer.of()],
    ['source/1.txt', Buffer.from('\uFEFFnaïve\r\n')],
    ['a'.repeat(100), Buffer.alloc(512, 'x')],
  ]);

  const packed = await packFiles(files);

  expect(packed.ok && (await unpackFiles(packed.data))).toEqual(files);
});

it('refuses a name that it would have to cut short', async () => {
  expect(await packFiles(new Map([['a'.repeat(101), '']]))).toMatchObject({ error: { code: 'limit_exceeded' } });
});
