import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configEnv, Git } from '@landfall/git';
import { userEnvironment } from '../deployment';

/** Content by path. Null deletes. */
export type Files = Record<string, string | Buffer | null>;

/** An environment in which git commits under a fixed name, whatever the developer has configured. */
export function authorEnvironment(): NodeJS.ProcessEnv {
  return {
    ...userEnvironment(),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    ...configEnv({ 'maintenance.auto': 'false' }),
    GIT_AUTHOR_NAME: 'Agent',
    GIT_AUTHOR_EMAIL: 'agent@example.com',
    GIT_COMMITTER_NAME: 'Agent',
    GIT_COMMITTER_EMAIL: 'agent@example.com',
  };
}

/** A folder with a git repository, or a worktree of one. */
export class Clone {
  readonly git: Git;

  constructor(readonly path: string) {
    this.git = new Git(path, authorEnvironment(), { fromShell: true });
  }

  async write(files: Files): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      await rm(path, { force: true, recursive: true });
      if (content === null) continue;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
    }
  }

  async commit(files: Files, message = `Change ${Object.keys(files)[0] ?? 'nothing'}`): Promise<string> {
    await this.write(files);
    await this.git.run(['add', '--all']);
    await this.git.run(['commit', '--quiet', '--allow-empty', '--message', message]);
    return this.head();
  }

  head(): Promise<string> {
    return this.git.run(['rev-parse', 'HEAD']);
  }
}
