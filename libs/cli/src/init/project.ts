import type { Git } from '@landfall/git';
import { fileAt } from '../checkout/config';

/** The files of one commit. Only these reach a runner, so an untracked lock file must not shape the gate. */
export interface Project {
  files: string[];
  /** Empty if there is no such file. */
  read(path: string): Promise<string>;
}

/** How a project checks itself. Setup without `inputs` is taken to read the whole tree. */
export interface Recipe {
  source: string;
  setup?: { run: string; inputs?: string[] };
  jobs: Record<string, string>;
}

export type Detector = (project: Project) => Promise<Recipe | undefined> | Recipe | undefined;

export async function projectAt(git: Git, commit: string): Promise<Project> {
  const files = await git.list(['ls-tree', '-r', '-z', '--full-tree', '--name-only', commit]);
  const read = async (path: string): Promise<string> =>
    files.includes(path) ? new TextDecoder().decode(await fileAt(git, commit, path)) : '';
  return { files, read };
}
