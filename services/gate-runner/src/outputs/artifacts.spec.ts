import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { Header } from 'tar';
import { Rig, setupOf } from '../tasks/rig.fixture';
import { matchingFiles } from './matching-files';
import { packArtifacts } from './pack-artifacts';

let rig: Rig;
let outside: string;
beforeEach(async () => {
  rig = await Rig.open({ 'a.txt': 'a\n' });
  outside = join(rig.folder, 'outside');
  mkdirSync(outside);
  writeFileSync(join(outside, 'private'), 'private');
});
afterEach(() => rig.close());

async function built(command: string, patterns = ['dist/**']): Promise<Buffer> {
  await rig.run(`mkdir dist; ${command}`);
  const archive = await packArtifacts(rig.workspace.checkout.tree, patterns);
  const bytes = await buffer(archive.open());
  expect(bytes.length).toBe(archive.size);
  return bytes;
}

const needing = async (archive: Buffer) => ({ needs: [{ key: await rig.save(Readable.from(archive)), digest: '' }] });

describe('artifacts', () => {
  it('are the same bytes whenever, and however, the same files were made', async () => {
    const first = await built('echo x > dist/a; echo x > dist/b');
    expect(await built('echo x > dist/b; ln dist/b dist/a; touch -t 200101010000 dist/a')).toEqual(first);
    expect(await built('echo x > dist/a; echo x > dist/b; chmod +x dist/b')).not.toEqual(first);
  });

  it('reach the job that needs them as they were made, and no later job', async () => {
    const long = `dist/${'é'.repeat(120)}`;
    const archive = await built(`echo 'echo ran' > dist/run; chmod +x dist/run; touch dist/empty; seq 99999 > ${long}
      ln -s /bin/sh dist/shell`);
    const ran = await rig.run(`dist/run; cat dist/empty; tail -1 ${long}; readlink dist/shell`, await needing(archive));
    expect(ran.output).toBe('ran\n99999\n/bin/sh\n');
    expect((await rig.run('ls')).output).toBe('a.txt\n');
  });

  it('may be none', async () => {
    expect((await rig.run('ls', await needing(await built('true')))).output).toBe('a.txt\n');
  });

  it.each([
    [['dist'], ['dist/a.js', 'dist/link', 'dist/sub/b.map']],
    [
      ['./dist/**', '!**/*.map'],
      ['dist/a.js', 'dist/link'],
    ],
    [
      ['{dist,other}/sub/*', '*.txt'],
      ['a.txt', 'dist/sub/b.map'],
    ],
    [['.'], ['a.txt', 'dist/a.js', 'dist/link', 'dist/sub/b.map']],
    [['dist/link/**/private'], []],
  ])('under %j are %j, and nothing beyond a link', async (patterns, expected) => {
    await rig.run(`mkdir -p dist/sub; touch dist/a.js dist/sub/b.map; ln -s '${outside}' dist/link`);
    expect(await matchingFiles(rig.workspace.checkout.tree, patterns)).toEqual(expected);
  });

  it('never replace a tracked file', async () => {
    const archive = await built('true', ['a.txt']);
    await rig.commit({ 'a.txt': 'newer\n' });
    expect((await rig.run('cat a.txt', await needing(archive))).output).toBe('newer\n');
  });

  it('are not written through a link', async () => {
    const task = { ...(await needing(await built('echo x > dist/x'))), setup: setupOf(`ln -s '${outside}' dist`) };
    expect((await rig.run('ls dist', task)).output).toBe('x\n');
    expect(readdirSync(outside)).toEqual(['private']);
  });

  it.each(['../escaped', '.git/config'])('are refused with the path %s', async (path) => {
    const archive = Buffer.alloc(3 * 512);
    new Header({ path, type: 'File', size: 0, mode: 0o644 }).encode(archive);
    await expect(rig.run('true', await needing(archive))).rejects.toThrow('not allowed');
  });
});
