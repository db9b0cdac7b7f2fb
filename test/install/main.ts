// Installs the committed HEAD outside the checkout, in each way that the README gives, and lands a change with it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkout } from '../harness/servers';
import { landAChange } from './land-a-change';
import { Newcomer } from './newcomer';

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
  const commit = landAChange(newcomer);
  await newcomer.leave();
  console.log(`Installed from ${way}, and landed ${commit.slice(0, 12)}.`);
}
