import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deploy, type Deployment } from '../../harness/deployment';
import { checkout, scratchFolder } from '../../harness/servers';
import { TUNING } from '../explore';

/** An edit to one source file, which is made only as the file is read for a build. */
export interface Fault {
  file: string;
  sound: string;
  faulty: string;
}

/** Starts the embedded server from a bundle of its own, built with the faults in it. */
export async function deployWith(...faults: Fault[]): Promise<Deployment> {
  const bundles = scratchFolder('variant').path;
  const build = ['--import', 'tsx', 'scripts/build/variant.ts', bundles, JSON.stringify(faults)];
  await promisify(execFile)(process.execPath, build, { cwd: checkout });
  // Outside the checkout, the bundle cannot find PostgreSQL by itself.
  return deploy('embedded', { bundles, env: { ...TUNING, NODE_PATH: join(checkout, 'node_modules') } });
}
