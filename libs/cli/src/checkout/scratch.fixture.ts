import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';
import { Git } from '@landfall/git';

const folders: string[] = [];
afterAll(() => Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true }))));

/** A real repository on `main`, in a temporary folder of its own. */
export async function scratchClone(files: Record<string, string> = { 'a.txt': 'a\n' }): Promise<Git> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'landfall-spec-')));
  folders.push(folder);
  const git = Git.isolated(join(folder, 'my café'));
  await mkdir(git.directory);
  await git.run(['init', '--quiet', '--initial-branch', 'main']);
  await git.run(['config', 'user.name', 'Ada']);
  await git.run(['config', 'user.email', 'ada@example.com']);
  await commit(git, files);
  return git;
}

export async function write(git: Git, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(git.directory, path)), { recursive: true });
    await writeFile(join(git.directory, path), text);
  }
}

export async function commit(git: Git, files: Record<string, string>): Promise<string> {
  await write(git, files);
  await git.run(['add', '--all']);
  await git.run(['commit', '--quiet', '--allow-empty', '--message', 'Change something']);
  return git.run(['rev-parse', 'HEAD']);
}
