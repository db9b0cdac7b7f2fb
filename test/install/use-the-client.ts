import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../harness/servers';
import type { Newcomer } from './newcomer';

/** The compiler fails on an `@ts-expect-error` that has no error after it. */
const PROGRAM = `
import { readFileSync } from 'node:fs';
import { Client, type Output } from 'landfall/client';

const [url = '', tokenFile = ''] = process.argv.slice(2);
const client = new Client({ url, token: readFileSync(tokenFile, 'utf8').trim() });
const result = await client.call('whoami', {});
if (!result.ok) throw new Error(result.error.message);
const caller: Output<'whoami'> = result.data;
console.log(caller.role);

export async function mistakes(): Promise<void> {
  // @ts-expect-error There is no such operation.
  await client.call('land', {});
  // @ts-expect-error A repository is named by a string.
  await client.call('line', { repository: 7 });
  // @ts-expect-error The effort and the commit are missing.
  await client.call('done', { repository: 'shop' });
  // @ts-expect-error There is no such field.
  console.log(caller.rank);
}
`;

const STRICT = ['--strict', '--exactOptionalPropertyTypes', '--module', 'nodenext', '--target', 'es2022'];

/** Compiles a strict program against the installed package, its declarations checked too, and runs it. */
export function useTheClient(newcomer: Newcomer, server: { url: string; admin_token_file: string }): void {
  const project = join(newcomer.folder, 'consumer');
  const modules = join(project, 'node_modules');
  mkdirSync(join(modules, '@types'), { recursive: true });
  symlinkSync(join(newcomer.run('npm', ['root', '--global']), 'landfall'), join(modules, 'landfall'));
  symlinkSync(join(checkout, 'node_modules/@types/node'), join(modules, '@types/node'));
  writeFileSync(join(project, 'main.mts'), PROGRAM);

  newcomer.run('node', [join(checkout, 'node_modules/typescript/bin/tsc'), ...STRICT, 'main.mts'], project);
  assert.equal(newcomer.run('node', ['main.mjs', server.url, server.admin_token_file], project), 'admin');
}
