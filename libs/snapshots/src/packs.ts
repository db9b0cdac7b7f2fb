import type { Readable } from 'node:stream';
import type { Git } from '@landfall/git';

/** A thin pack of what `commit` adds to `bases`, all of which this repository must have. */
export function packOf(git: Git, commit: string, bases: string[]): Readable {
  const revisions = [commit, ...bases.map((base) => `^${base}`)].join('\n');
  return git.stream(['pack-objects', '--revs', '--thin', '--delta-base-offset', '--stdout', '--quiet'], {
    input: `${revisions}\n`,
  });
}

/**
 * Takes a thin pack into a repository, whole or not at all. `strict` is for packs from agents and runners: every
 * object must be well formed, and all that it names must exist. Old history often is not, so the trunk's is spared.
 */
export async function unpack(git: Git, pack: Readable | { file: string }, { strict = false } = {}): Promise<void> {
  await git.run(['index-pack', '--stdin', '--fix-thin', ...(strict ? ['--strict'] : [])], { input: pack });
}
