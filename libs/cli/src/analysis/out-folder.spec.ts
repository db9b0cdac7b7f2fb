import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { fillFolder, vacantFolder } from './out-folder';

let scratch: string;
beforeEach(() => void (scratch = mkdtempSync(join(tmpdir(), 'landfall-out-'))));
afterEach(() => rmSync(scratch, { recursive: true }));

const filesNamed = (...names: string[]) => new Map(names.map((name) => [name, 'new']));

it('takes a new or an empty folder, and nothing else', async () => {
  expect(await vacantFolder(scratch)).toMatchObject({ ok: true });
  expect(await vacantFolder(join(scratch, 'a/b'))).toMatchObject({ ok: true });

  writeFileSync(join(scratch, '.hidden'), '');

  expect(await vacantFolder(scratch)).toMatchObject({ error: { message: expect.stringContaining('is not empty') } });
  expect(await vacantFolder(join(scratch, '.hidden'))).toMatchObject({ error: { code: 'invalid_arguments' } });
});

it('writes nothing if one name leads out of the folder', async () => {
  const outcome = await fillFolder(join(scratch, 'out'), filesNamed('index.html', 'records/../../outside.html'));

  expect(outcome).toMatchObject({ error: { code: 'not_verified' } });
  expect(readdirSync(scratch)).toEqual([]);
});

it("takes back its own files, and only those, if another's has appeared in the way", async () => {
  writeFileSync(join(scratch, 'theirs'), 'old');

  expect(await fillFolder(scratch, filesNamed('first', 'below/second', 'theirs'))).toMatchObject({ ok: false });
  expect(readdirSync(scratch)).toEqual(['theirs']);
  expect(readFileSync(join(scratch, 'theirs'), 'utf8')).toBe('old');
});
