import { copyFile } from 'node:fs/promises';
import { pathMatcher, type Task } from '@landfall/contracts';
import type { Checkout } from '../workspaces/checkout';

/** Commits, on top of `parent`, what has been added, changed or deleted among the task's outputs. Ignored files stay out. */
export async function commitRegenerated(
  { git, index }: Checkout,
  parent: string,
  task: Pick<Task, 'name' | 'outputs'>,
): Promise<string> {
  const env = { GIT_INDEX_FILE: `${index}-regenerated` };
  await copyFile(index, env.GIT_INDEX_FILE);
  const isOutput = pathMatcher(task.outputs);
  const update = async (options: string[], listing: string[]): Promise<void> => {
    const paths = (await git.list(listing)).filter(isOutput);
    const input = paths.map((path) => `${path}\0`).join('');
    await git.run(['update-index', ...options, '-z', '--stdin'], { env, input });
  };
  const differing = ['diff-files', '--name-only', '-z', '--ignore-submodules=all'];
  await update(['--force-remove'], differing);
  await update(['--add', '--replace'], [...differing, '--diff-filter=d']);
  await update(['--add', '--replace'], ['ls-files', '-z', '--others', '--exclude-standard']);

  const tree = await git.run(['write-tree'], { env });
  const date = await git.run(['show', '--no-patch', '--format=%cI', parent]);
  return git.run(['commit-tree', tree, '-p', parent, '-m', `Regenerate ${task.name}`], { env: authorship(date) });
}

/** With the parent's date, the same output gives the same commit on any runner. */
function authorship(date: string): NodeJS.ProcessEnv {
  return Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, 'Landfall'],
      [`GIT_${role}_EMAIL`, 'landfall@localhost'],
      [`GIT_${role}_DATE`, date],
    ]),
  );
}
