import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clone } from '../../harness/fleet';
import { WATCHED } from '../oracle/ledger';
import { withRow } from './rows';

const ROW = 70;

/** Pushes straight to the trunk, again and again if a landing gets there first. Gives the commit that arrived. */
export async function pushFromOutside(clone: Clone, watched: boolean): Promise<string> {
  for (;;) {
    await clone.git.run(['fetch', '--quiet']);
    await clone.git.run(['reset', '--quiet', '--hard', '@{upstream}']);
    const note = `from outside, on ${await clone.head()}`;
    const plan = await readFile(join(clone.path, WATCHED), 'utf8');
    const commit = await clone.commit(watched ? { [WATCHED]: withRow(plan, ROW, note) } : { 'hotfix.txt': note });
    const { code, stderr } = await clone.git.attempt(['push', '--quiet']);
    if (code === 0) return commit;
    if (!stderr.includes('rejected]')) throw new Error(stderr);
  }
}
