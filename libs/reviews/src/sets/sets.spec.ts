import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import type { Draft, Outcome } from '@landfall/contracts';
import { sampleDraft } from '../sample.fixture';
import { assembleSet, openSet, setInMemory, unpackFiles } from '.';
import { type Manifest, sha256 } from './manifest';

type Files = Map<string, Buffer>;

function dataOf<Data>(outcome: Outcome<Data>): Data {
  if (!outcome.ok) throw new Error(outcome.error.message);
  return outcome.data;
}

const assembled = (change?: (draft: Draft) => void) => dataOf(assembleSet(sampleDraft(change)));
const refusedAt = (at: string, problem: string) => ({
  error: { code: 'not_verified' },
  data: { faults: [{ at, problem: expect.stringContaining(problem) }] },
});

function edit<Value>(files: Files, file: string, change: (value: Value) => unknown): void {
  const value = JSON.parse(String(files.get(file))) as Value;
  change(value);
  files.set(file, Buffer.from(JSON.stringify(value)));
}

/** As a forger would, so that only the checks behind the hashes are left to refuse. */
function repin(files: Files): Files {
  edit<Manifest>(files, 'manifest.json', ({ members, source }) => {
    for (const pin of [...members, ...source]) pin.sha256 = sha256(files.get(pin.file) ?? Buffer.of());
  });
  return files;
}

describe('assembling a set', () => {
  it('lays out the members, the cited files and a manifest, and nothing else', () => {
    const { id, files } = assembled(({ source }) => source.push({ path: '.env', text: 'SECRET=1' }));

    expect([...files.keys()].sort()).toEqual([
      ...['manifest.json', 'overview.json', 'profile-verification.json', 'profile.json', 'reconciliation.json'],
      ...['record-verification.json', 'report-architecture.json', 'report-data.json', 'report-security.json'],
      ...['scope.json', 'source/1.txt', 'source/2.txt', 'synthesis-verification.json', 'synthesis.json'],
    ]);
    expect(id).toBe(sha256(files.get('manifest.json') ?? Buffer.of()));
  });

  it('gives one id to a draft, whatever the order of its keys, and another to a changed one', () => {
    const reversed = (_key: string, value: unknown) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(Object.entries(value).reverse())
        : value;
    const shuffled = JSON.parse(JSON.stringify(sampleDraft(), reversed)) as Draft;

    expect(dataOf(assembleSet(shuffled)).id).toBe(assembled().id);
    expect(assembled(({ members }) => (members.scope.reason = 'Another.')).id).not.toBe(assembled().id);
  });

  it('accounts only for the checks that ran', async () => {
    const checksOf = async (change?: (draft: Draft) => void) =>
      dataOf(await openSet(setInMemory(assembled(change).files))).overview.checks.map(({ check }) => check);

    expect(await checksOf()).toContain('supersession');
    expect(await checksOf()).not.toContain('answers');
    expect(await checksOf(({ members }) => members.reconciliation.entries.shift())).not.toContain('supersession');
  });

  it.each<[string, (draft: Draft) => unknown, string]>([
    ['a cited file left out', ({ source }) => source.pop(), 'not a readable file'],
    ['a conflict that goes uncited', ({ members }) => (members.synthesis.limitations = []), 'REC-3 must be cited'],
    ['a source out of scope', ({ members }) => (members.scope.disposition = 'blocked'), 'The source is blocked'],
    ['a repository that is no name', ({ identity }) => (identity.repository = '../x'), 'identity.repository'],
  ])('refuses %s', (_name, change, words) => {
    const refusal = assembleSet(sampleDraft(change));

    expect(refusal).toMatchObject({ error: { code: 'not_verified' } });
    expect(JSON.stringify(refusal.data)).toContain(words);
  });
});

describe('opening a set', () => {
  it('gives the members as they were authored, and their source', async () => {
    const { id, files } = assembled();

    const set = dataOf(await openSet(setInMemory(files), id));

    expect(set.members).toEqual(sampleDraft().members);
    expect(set.source.get('src/cart.js')?.[0]).toBe('export function total(items) {');
    expect(set.overview.amendments).toContainEqual({
      record: 'ARC-2',
      kind: 'superseded',
      entry: 'REC-1',
      current: ['DAT-1'],
    });
  });

  it('refuses a change to any one file, and the loss of any', async () => {
    const { id, files } = assembled();
    for (const [file, bytes] of files) {
      const altered = new Map(files).set(file, Buffer.concat([bytes, Buffer.from(' ')]));
      const without = new Map([...files].filter(([name]) => name !== file));

      expect(await openSet(setInMemory(altered), id)).toMatchObject(refusedAt(file, 'It '));
      expect(await openSet(setInMemory(without), id)).toMatchObject(refusedAt(file, 'missing'));
    }
  });

  it('refuses a file that the manifest does not pin', async () => {
    const { id, files } = assembled();
    files.set('packet.json', Buffer.from('{}'));

    expect(await openSet(setInMemory(files), id)).toMatchObject(refusedAt('packet.json', 'not in the manifest'));
  });

  it.each<[string, (manifest: Manifest, files: Files) => unknown, string]>([
    [
      'an undeclared member',
      ({ members }) => members.push({ member: 'diff', file: 'scope.json', sha256: '' }),
      'pins diff',
    ],
    ['an uncited file', ({ source }) => source.push({ path: '.env', file: 'scope.json', sha256: '' }), 'pins .env'],
    ['no synthesis verification', ({ members }, files) => files.delete(members.pop()?.file ?? ''), 'lacks the member'],
    ['no cited file', ({ source }, files) => files.delete(source.pop()?.file ?? ''), 'lacks the cited file'],
    ['a path out of the set', ({ source }) => source.push({ path: 'a', file: '../a', sha256: '' }), 'not the manifest'],
    ['a newer format', (manifest) => Object.assign(manifest, { format: 2 }), 'Upgrade Landfall'],
  ])('refuses a manifest with %s, although its hashes hold', async (_name, change, problem) => {
    const { files } = assembled();
    edit<Manifest>(files, 'manifest.json', (manifest) => change(manifest, files));

    expect(await openSet(setInMemory(repin(files)))).toMatchObject(refusedAt('manifest.json', problem));
  });

  it('refuses an amendment index that leaves an entry out', async () => {
    const { files } = assembled();
    edit<{ amendments: unknown[] }>(files, 'overview.json', ({ amendments }) => amendments.pop());

    expect(await openSet(setInMemory(repin(files)))).toMatchObject(refusedAt('overview', 'amendment index'));
  });

  it('refuses a member that no reader could use', async () => {
    const { files } = assembled();
    files.set('profile.json', Buffer.from('{"values": 3}'));

    expect(await openSet(setInMemory(repin(files)))).toMatchObject(refusedAt('members.profile.values', 'array'));
  });

  it("opens a set that today's rules for authors would send back", async () => {
    const { files } = assembled();
    edit<Draft['members']['synthesis']>(files, 'synthesis.json', (synthesis) => {
      synthesis.title = 'long '.repeat(100);
      synthesis.limitations = [];
    });

    expect(await openSet(setInMemory(repin(files)))).toMatchObject({ ok: true });
  });

  // Never make this archive again: it stands for the sets that users already have.
  it('opens a set that was stored in the first format', async () => {
    const files = await unpackFiles(readFileSync(new URL('./format-1.fixture.tar.gz', import.meta.url)));

    const { overview, resolver } = dataOf(await openSet(setInMemory(files)));

    expect(overview.title).toBe('A small shop that trusts its callers');
    expect(resolver.currentFor('ARC-2')).toEqual(['DAT-1']);
  });
});
