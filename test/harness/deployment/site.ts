import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, Child, scratchFolder } from '../servers';
import type { Service } from './deployment';
import { systemNode, userEnvironment } from './user-environment';

/** The folder that a deployment lives in, and the way its processes start. */
export class Site {
  private readonly scratch = scratchFolder('deployment');
  readonly directory = this.scratch.path;
  readonly home = join(this.directory, 'home');
  private readonly logFile = join(this.directory, 'services.log');
  private finalLog?: string;

  constructor(private readonly bundles = join(checkout, 'dist')) {
    mkdirSync(this.home, { mode: 0o700 });
    writeFileSync(this.logFile, '');
  }

  cacheFor(name: string): string {
    return join(this.directory, 'cache', name);
  }

  launch(bundle: Service | 'embedded', env: NodeJS.ProcessEnv): Child {
    const args = [join(this.bundles, `${bundle}.js`)];
    return new Child({ program: systemNode, args, env: { ...userEnvironment(), ...env }, logFile: this.logFile });
  }

  /** Waits for the process to log that it has started. */
  started(child: Child): Promise<void> {
    const line = new RegExp(`"pid":${child.pid},.*"msg":"Started"`);
    return child.until(() => line.test(this.log()));
  }

  log(): string {
    return this.finalLog ?? readFileSync(this.logFile, 'utf8');
  }

  async remove(): Promise<void> {
    this.finalLog = this.log();
    await this.scratch.remove();
  }
}
