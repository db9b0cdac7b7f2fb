import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { takeLock } from './lock';

let home: string;
let lock: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'landfall-spec-'));
  lock = join(home, 'lock');
});

afterEach(() => rmSync(home, { recursive: true }));

it('names its holder to a second comer, until it is let go', async () => {
  const release = await takeLock(lock);
  await expect(takeLock(lock)).rejects.toThrow(`Another Landfall server (process ${process.pid}) is using ${home}.`);
  await release();
  await expect(takeLock(lock)).resolves.toBeDefined();
});

it('goes to exactly one of those who find that its holder has died, though its pid lives on', async () => {
  mkdirSync(lock);
  writeFileSync(join(lock, `${process.pid}-before-a-reboot`), '');
  const attempts = await Promise.allSettled(Array.from({ length: 20 }, () => takeLock(lock)));
  expect(attempts.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect(readdirSync(home)).toEqual(['lock']);
});
