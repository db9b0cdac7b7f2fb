import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Newcomer } from './newcomer';

/** Goes from a new project to a landed change with the installed command, and returns the trunk's new commit. */
export function landAChange(newcomer: Newcomer): string {
  const [upstream, project] = [join(newcomer.folder, 'upstream.git'), join(newcomer.folder, 'project')];
  const git = (cwd: string, ...args: string[]) => newcomer.run('git', args, cwd);
  const commitFile = (cwd: string, name: string, contents: string) => {
    writeFileSync(join(cwd, name), contents);
    git(cwd, 'add', name);
    git(cwd, 'commit', '--message', `Add ${name}`);
  };

  git(newcomer.folder, 'init', '--bare', '--initial-branch=main', upstream);
  git(newcomer.folder, 'clone', upstream, project);
  git(project, 'switch', '--force-create', 'main');
  commitFile(project, 'package.json', JSON.stringify({ name: 'project', scripts: { test: 'node --version' } }));
  git(project, 'push', '--set-upstream', 'origin', 'main');

  newcomer.landfall(['init', '--land', '--pre-authorize', '**'], project);
  const { path } = newcomer.landfall<{ path: string }>(['start', 'greeting'], project);
  commitFile(path, 'greeting.txt', 'Hello');
  newcomer.landfall(['done'], path);
  const { commit } = newcomer.landfall<{ commit: string }>(['accept'], path);
  assert.equal(git(upstream, 'rev-parse', 'main'), commit);
  assert.equal(git(upstream, 'show', 'main:greeting.txt'), 'Hello');
  return commit;
}
