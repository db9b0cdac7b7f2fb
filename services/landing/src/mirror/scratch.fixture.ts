import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Git } from '@landfall/git';
import { Mirror } from './mirror';

const IDENTITY = { GIT_AUTHOR_NAME: 'a', GIT_AUTHOR_EMAIL: 'a@b', GIT_COMMITTER_NAME: 'a', GIT_COMMITTER_EMAIL: 'a@b' };

/** A real repository for specs, and a mirror that reads it. */
export class Scratch {
  readonly path = mkdtempSync(join(tmpdir(), 'landfall-mirror-'));
  readonly git = Git.isolated(this.path, IDENTITY);
  readonly mirror = new Mirror(join(this.path, '.git'));

  async commit(files: Record<string, string | Buffer>): Promise<string> {
    await this.git.run(['init', '--quiet']);
    await this.git.run(['rm', '-rfq', '--ignore-unmatch', '.']);
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), content);
    }
    await this.git.run(['add', '--all']);
    await this.git.run(['commit', '--quiet', '--allow-empty', '--message', 'A change']);
    return this.git.run(['rev-parse', 'HEAD']);
  }

  remove(): void {
    this.mirror.reader.close();
    rmSync(this.path, { recursive: true });
  }
}
