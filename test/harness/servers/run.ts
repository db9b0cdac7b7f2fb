import { execFileSync } from 'node:child_process';
import { chromiumPath, NO_CHROMIUM } from '../browser/chromium';
import { checkout } from './places';
import { type Servers, startServers } from './servers';

let servers: Servers | undefined;

export async function setUp(): Promise<void> {
  if (process.env.LANDFALL_TEST_BUILT !== '1') {
    execFileSync('npm', ['run', '--silent', 'build'], { cwd: checkout, stdio: 'inherit' });
  }
  // For code that specs run in their own process. Deployments do not inherit it.
  process.env.LANDFALL_LOG_LEVEL ??= 'warn';
  servers = await startServers();
}

export async function tearDown(): Promise<void> {
  await servers?.stop();
  if (servers?.leftOut) console.warn(`\n${servers.leftOut}\n`);
  if (!chromiumPath) console.warn(`\nLeft out: the specs that need a browser.\n${NO_CHROMIUM}\n`);
}
