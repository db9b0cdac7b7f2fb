import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { userEnvironment } from '../harness/deployment';
import { scratchFolder } from '../harness/servers';

/** Someone with Node and git, whose global packages and Landfall home are in a scratch folder. */
export class Newcomer {
  private readonly scratch = scratchFolder('install');
  readonly folder = this.scratch.path;
  private readonly prefix = join(this.folder, 'global');

  /** What the command printed. Any exit status but 0 throws. */
  run(program: string, args: string[], cwd = this.folder): string {
    const { status, error, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env: this.environment(),
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed:\n${error?.message ?? stdout + stderr}`);
    return stdout.trim();
  }

  /** The `data` of the installed command's result. */
  landfall<Data>(args: string[], cwd?: string): Data {
    const printed = this.run(join(this.prefix, 'bin/landfall'), [...args, '--json'], cwd);
    return (JSON.parse(printed) as { data: Data }).data;
  }

  leave(): Promise<void> {
    return this.scratch.remove();
  }

  private environment(): NodeJS.ProcessEnv {
    // The rest stays, since npm may need its proxy or certificates.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|LANDFALL_|GIT_)/.test(name));
    return {
      ...Object.fromEntries(inherited),
      PATH: [join(this.prefix, 'bin'), userEnvironment().PATH].join(delimiter),
      npm_config_prefix: this.prefix,
      LANDFALL_HOME: join(this.folder, 'home'),
      GIT_AUTHOR_NAME: 'Newcomer',
      GIT_AUTHOR_EMAIL: 'newcomer@example.com',
      GIT_COMMITTER_NAME: 'Newcomer',
      GIT_COMMITTER_EMAIL: 'newcomer@example.com',
    };
  }
}
