import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { handOverTerminal } from './child';

let directory: string;
beforeEach(async () => void (directory = await mkdtemp(join(tmpdir(), 'landfall-child-'))));
afterEach(() => rm(directory, { recursive: true }));

const launch = (verb: string) => handOverTerminal(verb, { words: ['touch', 'spawned'], directory });

it.each([
  ['scripts', 'not registered as a session'],
  ['desk approve', 'not registered as a session'],
  ['desk debugger', 'not a registered operation'],
])('refuses the terminal to %s, before anything spawns', async (verb, reason) => {
  expect(await launch(verb)).toMatchObject({ error: { message: expect.stringContaining(reason) } });
  expect(existsSync(join(directory, 'spawned'))).toBe(false);
});

it('gives the terminal to a session', async () => {
  expect(await launch('desk shell')).toMatchObject({ ok: true });
  expect(existsSync(join(directory, 'spawned'))).toBe(true);
});
