import { join } from 'node:path';
import { CONFIG_FILE } from '@landfall/contracts/plain';
import type { Git } from '@landfall/git';
import { workingFile } from './working-file';

export async function fileAt(git: Git, commit: string, path: string): Promise<Buffer | undefined> {
  const exit = await git.attempt(['cat-file', 'blob', `${commit}:${path}`]);
  return exit.code === 0 ? exit.stdout : undefined;
}

export function configFileIn(root: string): Promise<Buffer | undefined> {
  return workingFile(join(root, CONFIG_FILE));
}
