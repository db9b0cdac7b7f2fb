import { bundle } from './bundle';

const entries = new Map([
  ['landfall', 'libs/cli/src/main.ts'],
  ['embedded', 'libs/embedded/src/main.ts'],
  ['gateway', 'services/gateway/src/main.ts'],
  ['landing', 'services/landing/src/main.ts'],
  ['registry', 'services/registry/src/main.ts'],
  ['gate-runner', 'services/gate-runner/src/main.ts'],
]);

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !entries.has(name));
if (unknown.length > 0) {
  console.error(`There is no bundle named ${unknown.join(' or ')}. Choose from ${[...entries.keys()].join(', ')}.`);
  process.exit(2);
}

const chosen = [...entries].filter(([name]) => asked.length === 0 || asked.includes(name));
for (const built of await Promise.allSettled(chosen.map(([name, entry]) => bundle(name, entry)))) {
  if (built.status === 'fulfilled') continue;
  console.error(String(built.reason));
  process.exitCode = 1;
}
