// Installs the committed HEAD outside the checkout, in each way that the README gives, and lands a change with it.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkout } from '../harness/servers';
import { landAChange } from './land-a-change';
import { Newcomer } from './newcomer';
import { useTheClient } from './use-the-client';

const ways: Record<string, (newcomer: Newcomer) => void> = {
  'a tarball from npm pack'(newcomer) {
    const clone = join(newcomer.folder, 'clone');
    newcomer.run('git', ['clone', '--quiet', checkout, clone]);
    const tarball = newcomer.run('npm', ['pack', '--silent', '--pack-destination', newcomer.folder], clone);
    rmSync(clone, { recursive: true });
    newcomer.run('npm', ['install', '--global', `./${tarball}`]);
  },
  'a git URL'(newcomer) {
    newcomer.run('npm', ['install', '--global', '--install-links', `git+${pathToFileURL(checkout).href}`]);
  },
};

for (const [way, install] of Object.entries(ways)) {
  const newcomer = new Newcomer();
  install(newcomer);
  const server = newcomer.landfall<{ url: string; admin_token_file: string }>(['up', '--detach', '--port', '0']);
  try {
    const commit = landAChange(newcomer);
    useTheClient(newcomer, server);
    assert.equal((await fetch(`${server.url}/console/main.js`)).status, 200);
    // It loads a bundle of its own, and then ends because its input does.
    newcomer.landfall(['mcp']);
    console.log(`Installed from ${way}, landed ${commit.slice(0, 12)}, and used the typed client.`);
  } finally {
    newcomer.landfall(['down']);
  }
  await newcomer.leave();
}
