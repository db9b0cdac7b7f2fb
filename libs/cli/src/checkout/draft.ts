import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Git } from '@landfall/git';

export interface Draft {
  parent: string;
  message: string;
  /** An index file to start from, instead of the parent's tree. */
  index?: string;
  stage: (git: Git) => Promise<unknown>;
}

const STAND_IN = {
  GIT_AUTHOR_NAME: 'Landfall',
  GIT_AUTHOR_EMAIL: 'landfall@localhost',
  GIT_COMMITTER_NAME: 'Landfall',
  GIT_COMMITTER_EMAIL: 'landfall@localhost',
};

/** Makes a commit in an index of its own, leaving the checkout's files, index and branches as they are. */
export async function commitAside(root: string, { parent, message, index, stage }: Draft): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'landfall-'));
  try {
    const GIT_INDEX_FILE = join(folder, 'index');
    const git = new Git(root, { ...process.env, GIT_INDEX_FILE });
    // Git compares an index's own time with its entries' to notice an edit made within the same second.
    if (index) await cp(index, GIT_INDEX_FILE, { preserveTimestamps: true });
    else await git.run(['read-tree', parent]);
    await stage(git);
    const [tree, identity] = await Promise.all([git.run(['write-tree']), git.attempt(['var', 'GIT_COMMITTER_IDENT'])]);
    return await git.run(
      ['commit-tree', tree, '-p', parent, '-m', message],
      identity.code === 0 ? {} : { env: STAND_IN },
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
