import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { join } from 'node:path';
import { type Clone, type Files, Upstream } from '../../harness/fleet';
import { type Scratch, scratchFolder } from '../../harness/servers';
import { redTips, serialMergeFault } from './checks';

let scratch: Scratch;
let upstream: Upstream;
let start: string;

beforeEach(async () => {
  scratch = scratchFolder('checks');
  upstream = await Upstream.create(join(scratch.path, 'upstream.git'));
  start = await upstream.push({ light: 'green' });
});
afterEach(() => scratch.remove());

describe('the cold run of every tip', () => {
  const gate = { setup: 'mkdir built && cp light built/', gate: 'grep green built/light' };

  it('passes green tips, each with a setup of its own', async () => {
    await upstream.push({ other: 'file' });
    expect(await redTips(upstream, await upstream.tips(), gate)).toEqual([]);
  });

  it.each([
    [gate.gate, 'red'],
    [gate.setup, null],
  ])('finds a tip that fails `%s`, though the next one mends it', async (command, light) => {
    const red = await upstream.push({ light });
    await upstream.push({ light: 'green' });
    const faults = await redTips(upstream, await upstream.tips(), gate);
    expect(faults).toEqual([expect.stringContaining(`${red} fails \`${command}\``)]);
  });
});

describe('the serial merge', () => {
  let authors: Clone;
  beforeEach(async () => void (authors = await upstream.cloneTo(join(scratch.path, 'authors'))));

  async function faultAfter(efforts: Record<string, Files>, onTrunk: Files, order = Object.keys(efforts)) {
    const submitted = new Map<string, string>();
    for (const [name, files] of Object.entries(efforts)) {
      await authors.git.run(['switch', '--quiet', '--create', name, start]);
      submitted.set(name, await authors.commit(files));
    }
    await upstream.push(onTrunk);
    return serialMergeFault(upstream, authors, { start, order, submitted });
  }

  const both = { first: { a: '1' }, second: { b: '2' } };

  it('passes a trunk that holds just what was submitted', async () => {
    expect(await faultAfter(both, { a: '1', b: '2' })).toBeUndefined();
  });

  it('finds lost work, and work that nobody submitted', async () => {
    expect(await faultAfter(both, { a: '1', c: '3' })).toBe('The trees differ in b, c.');
  });

  it('finds a conflict that was settled in silence', async () => {
    expect(await faultAfter({ first: { a: '1' }, second: { a: '2' } }, { a: '2' })).toMatch(/git cannot merge/);
  });

  it('finds an effort that was said to have landed, and did not', async () => {
    expect(await faultAfter(both, { a: '1' }, ['first'])).toMatch(/holds \[first\], but \[first, second\]/);
  });
});
