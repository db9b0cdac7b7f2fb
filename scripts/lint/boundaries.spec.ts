import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { ESLint } from 'eslint';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import base from '../../tsconfig.base.json' with { type: 'json' };

type Import = [from: string, statement: string];

const forbidden: Import[] = [
  ['services/gateway/src', `import '@landfall/landing'`],
  ['services/landing/src', `import '../../registry/src/index'`],
  ['services/landing/src', `import '@landfall/embedded'`],
  ['libs/platform/src', `import '@landfall/registry'`],
  ['libs/platform/src/process', `import '../index'`],
  ['services/gate-runner/src', `import '@landfall/platform'`],
  ['services/gate-runner/src', `await import('@landfall/platform')`],
  ['services/gate-runner/src', `import 'typeorm'`],
  ['services/gate-runner/src', `import 'pg'`],
  ['services/gate-runner/src', `import 'minio'`],
  ['services/gate-runner/src', `import '@nats-io/transport-node'`],
  ['libs/cli/src', `import '@landfall/platform/process'`],
  ['libs/cli/src', `import '@landfall/embedded'`],
  ['libs/client/src', `import '@nestjs/common'`],
];

const allowed: Import[] = [
  ['services/landing/src', `import '@landfall/platform'`],
  ['services/gate-runner/src', `import '@landfall/platform/process'`],
  ['libs/embedded/src', `import '@landfall/registry'`],
  ['libs/cli/src', `await import('@landfall/contracts')`],
  ['libs/cli/src', `import { limits } from '@landfall/contracts'`],
];

const planted = [...forbidden, ...allowed];
const fileOf = (entry: Import) => join(entry[0], `planted-${planted.indexOf(entry)}.ts`);

const workspace = realpathSync(mkdtempSync(join(tmpdir(), 'landfall-spec-')));
let results: ESLint.LintResult[];

function write(file: string, source: string) {
  mkdirSync(dirname(join(workspace, file)), { recursive: true });
  writeFileSync(join(workspace, file), source);
}

/** The workspace's configuration with empty libraries and, as in a fresh clone, no cached graph. */
beforeAll(() => {
  const projects = ['libs', 'services'].flatMap((top) =>
    readdirSync(top).map((name) => join(top, name, 'project.json')),
  );
  const configuration = readdirSync('.').filter((name) => /\.(json|js|gitignore)$/.test(name));
  for (const file of [...configuration, ...projects, 'scripts/lint/boundaries.js']) cpSync(file, join(workspace, file));
  symlinkSync(realpathSync('node_modules'), join(workspace, 'node_modules'));
  for (const index of Object.values(base.compilerOptions.paths).flat()) write(index, 'export {};');
  for (const entry of planted) write(fileOf(entry), `${entry[1]};`);

  const eslint = ['node_modules/eslint/bin/eslint.js', '--format=json', ...planted.map(fileOf)];
  const { stdout, stderr } = spawnSync(process.execPath, eslint, { cwd: workspace, encoding: 'utf8' });
  if (!stdout.startsWith('[')) throw new Error(stdout + stderr);
  results = JSON.parse(stdout) as ESLint.LintResult[];
}, 120_000);

afterAll(() => rmSync(workspace, { recursive: true }));

function complaintsAbout(entry: Import) {
  const { messages } = results.find(({ filePath }) => filePath.endsWith(fileOf(entry))) as ESLint.LintResult;
  return messages.filter(({ ruleId, fatal }) => fatal ?? /boundaries|restricted-imports/.test(ruleId ?? ''));
}

for (const entry of forbidden) {
  it(`forbids ${entry[1]} in ${entry[0]}`, () => {
    // A cycle among the planted imports would be refused whatever the tags said.
    const messageId = expect.stringMatching(/Violation$|AcrossLibraries$|^patterns$/);
    expect(complaintsAbout(entry)).toEqual([expect.objectContaining({ messageId, severity: 2 })]);
  });
}

for (const entry of allowed) {
  it(`allows ${entry[1]} in ${entry[0]}`, () => expect(complaintsAbout(entry)).toEqual([]));
}
