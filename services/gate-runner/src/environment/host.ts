import { mkdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { log } from '@landfall/platform/process';
import { findSandbox, noSandbox, type Sandbox } from '../commands/sandbox';
import type { HostSettings, RunnerSettings } from '../settings';
import { fingerprint, foldersOnPath } from './fingerprint';
import { passedVariables, type Variables } from './variables';

const FINGERPRINT_LIFE_MS = 60_000;

/** The machine, as project code finds it. */
export class Host {
  private latest?: { environment: Promise<string>; at: number };

  private constructor(
    readonly directory: string,
    readonly variables: Variables,
    readonly sandbox: Sandbox,
    private readonly declaredEnvironment: string | undefined,
  ) {}

  static async inspect(runner: Pick<RunnerSettings, 'directory' | 'hidden'>, settings: HostSettings): Promise<Host> {
    await mkdir(runner.directory, { recursive: true });
    const directory = await realpath(runner.directory);
    const hidden = await Promise.all((runner.hidden ?? []).map((folder) => realpath(folder).catch(() => [])));
    const variables = passedVariables(process.env, homedir(), settings.passedNames);
    const sandbox =
      settings.sandbox === 'off'
        ? noSandbox
        : await findSandbox(foldersOnPath(variables), [...hidden.flat(), directory]);
    log.info({ sandboxed: sandbox !== noSandbox, variables: Object.keys(variables) }, 'Ready to run project commands');
    return new Host(directory, variables, sandbox, settings.environment);
  }

  /** Looked at afresh from time to time, since a toolchain may be upgraded under a running runner. */
  async environment(): Promise<string> {
    if (this.declaredEnvironment) return this.declaredEnvironment;
    if (!this.latest || performance.now() - this.latest.at > FINGERPRINT_LIFE_MS) {
      this.latest = { environment: fingerprint(this.variables), at: performance.now() };
    }
    return this.latest.environment;
  }
}
