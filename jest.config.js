import base from './tsconfig.base.json' with { type: 'json' };

const aliases = Object.entries(base.compilerOptions.paths);

/** @type {import('jest').Config} */
export default {
  roots: ['libs', 'services', 'scripts', 'test'],
  testMatch: ['**/*.{spec,story}.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: Object.fromEntries(aliases.map(([alias, [path]]) => [`^${alias}$`, `<rootDir>/${path}`])),
  globalSetup: './test/harness/servers/global-setup.js',
  globalTeardown: './test/harness/servers/global-teardown.js',
  testTimeout: 60_000,
};
