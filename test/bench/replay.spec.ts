import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { adds, CHECK, clashesWith, Upstream } from '../harness/fleet';
import { checkout, type Scratch, scratchFolder } from '../harness/servers';
import { shell } from './shell';

describe('the replay', () => {
  let scratch: Scratch;
  let source: Upstream;

  beforeAll(async () => {
    scratch = scratchFolder('source');
    source = await Upstream.create(join(scratch.path, 'source.git'), 'trunk');
    await source.push({ 'README.md': 'A project.\n' });
    await source.push({ plan: 'A draft.\n' });
    await source.push({ plan: 'It needs the draft.\n' });
    await source.push({ plan: 'A draft.\n' });
    await source.push(adds('one').files);
    await source.push(clashesWith('other', 'one').files);
  });
  afterAll(() => scratch.remove());

  const replay = (gate: string) =>
    shell(quote([process.execPath, '--import', 'tsx', 'test/bench/replay.ts', source.path, '--gate', gate]), checkout);

  it('lands a change after the one that it needs or undoes, and gives up on one of two that clash', async () => {
    const { ok, output } = await replay(CHECK);
    expect(output).toContain('Landed: 4 (by round: 2, 1, 1, 0)\nReturned from the line: 1\nNever landed: 1');
    expect(output).toContain('other.forbids is broken');
    expect(ok).toBe(true);
  });

  it('fails when a tip that was green for Landfall is red in a cold run', async () => {
    const { ok, output } = await replay('test -n "$LANDFALL_SLOT" || test ! -e plan');
    expect(output).toMatch(/FAIL .* cold run/);
    expect(ok).toBe(false);
  });
});
