import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import type { Job } from '@landfall/contracts';
import { blocking, Crew, inputOf, mailer, pageOf, route, type Script, stepOf } from '../harness/analysis';
import { checkout } from '../harness/servers';
import { type Fleet, inEveryMode } from '../harness/story';

const ANALYSTS = ['architecture', 'data', 'security'];
const OPENING = ['scope 1', ...ANALYSTS.map((name) => `analyst ${name} 1`), 'reconciler 1', 'record-judge 1'];

const blocksUpTo =
  (judge: string, lastRound: number): Script =>
  (job) =>
    job.role === judge && job.round <= lastRound && blocking(job);

const stepsOf = (crew: Crew, role: RegExp) => crew.steps.filter((step) => role.test(step));

inEveryMode("an analysis's loops", { analysis: true }, (world) => {
  async function published(fleet: Fleet, review: string | null, file: string) {
    const bytes = await world.deployment.objects.get(`reviews/${fleet.repository}/${review}/${file}`);
    return bytes ? json(bytes) : undefined;
  }

  test.each([
    ['codebase', ANALYSTS],
    ['agent-system', ['runtime', 'memory', 'epistemic']],
  ])('serves each role of %s its own contracts, and no others', async (method, analysts) => {
    const crew = await Crew.start(await world.fleet(mailer), undefined, { method });
    expect(await crew.finish()).toMatchObject({ state: 'published', cost: { calls: 10 } });

    const reconciling = ['source', 'records', 'report', ...analysts.map((name) => `analyst-${name}`), 'reconciliation'];
    expect(Object.fromEntries(crew.served.map((job) => [stepOf(job), job.contracts]))).toEqual({
      'scope 1': ['source', 'scope', 'subject'],
      ...Object.fromEntries(
        analysts.map((name) => [`analyst ${name} 1`, ['source', 'records', 'report', `analyst-${name}`]]),
      ),
      'reconciler 1': reconciling,
      'record-judge 1': [...reconciling, 'record-verification'],
      'profile-author 1': ['source', 'records', 'profile'],
      'profile-judge 1': ['source', 'records', 'profile', 'profile-verification'],
      'synthesis-author 1': ['source', 'records', 'synthesis'],
      'synthesis-judge 1': ['source', 'records', 'synthesis', 'synthesis-verification'],
    });
    const files = ['contracts', method].flatMap((folder) =>
      readdirSync(join(checkout, 'methods', folder)).map((file) => ({
        name: file.replace(/\.md$/, ''),
        text: readFileSync(join(checkout, 'methods', folder, file), 'utf8').trim(),
      })),
    );
    for (const { instructions, contracts } of crew.served) {
      const within = files.filter((file) => instructions.includes(file.text)).map(({ name }) => name);
      expect(within.sort()).toEqual([...contracts].sort());
    }
    for (const role of ['synthesis-author 1', 'synthesis-judge 1']) {
      expect(inputOf(crew.job(role), `report-${analysts[0]}`)).toContain('`send` tries three times.');
    }
  });

  test('shows the record judge each record beside lines that code cut, and what its search finds', async () => {
    const judge = await (await Crew.start(await world.fleet(mailer))).reach('record-judge 1');

    expect(judge.checklist.judge).toEqual(['ARC-1', 'ARC-2', 'DAT-1', 'DAT-2', 'SEC-1', 'SEC-2']);
    expect(inputOf(judge, 'report-data')).toContain('   4|   for (let attempt = 0; attempt < 3; attempt++) {\n');
    expect(inputOf(judge, 'report-data')).toContain('ran this search again, and found 0 lines');
  });

  test.each(['blocked', 'out-of-scope'])('ends at a scope that is %s, and publishes nothing', async (disposition) => {
    const fleet = await world.fleet(mailer);
    const crew = await Crew.start(fleet, (_job, sound) => ({ ...sound, disposition, reason: 'It is all binaries.' }));

    expect(await crew.finish()).toMatchObject({
      state: 'stopped',
      stop: { reason: disposition, message: 'It is all binaries.' },
    });
    expect(crew.steps).toEqual(['scope 1']);
    expect(await fleet.objects('reviews')).toEqual([]);
  });

  test('publishes after two corrections of the records, rerunning only the addressed analyst, and only the last versions', async () => {
    const fleet = await world.fleet(mailer);
    const crew = await Crew.start(fleet, blocksUpTo('record-judge', 2));
    const { review, loops } = await crew.finish();

    const correction = (round: number) => [
      `analyst architecture ${round}`,
      `reconciler ${round}`,
      `record-judge ${round}`,
    ];
    expect(crew.steps.slice(0, -4)).toEqual([...OPENING, ...correction(2), ...correction(3)]);
    expect(loops[0]).toEqual({ loop: 'records', corrections: 2, most: 2 });
    expect(inputOf(crew.job('analyst architecture 2'), 'packet')).toMatch(
      /Overclaims, in round 1[^]*## ARC-1[^]* 4\| {3}for \(let/,
    );
    for (const reader of ['reconciler 3', 'record-judge 3']) {
      expect(inputOf(crew.job(reader), 'differences')).toMatch(
        /-Says: As of round 2\.\n\+Says: As of round 3\.[^]*# data is unchanged/,
      );
    }

    const keys = await fleet.objects('reviews');
    expect(keys.map((key) => key.replace(`reviews/${fleet.repository}/${review}/`, '')).sort()).toEqual([
      ...['manifest.json', 'overview.json', 'profile-verification.json', 'profile.json', 'reconciliation.json'],
      ...[
        'record-verification.json',
        'report-architecture.json',
        'report-data.json',
        'report-security.json',
        'scope.json',
      ],
      'source/1.txt',
      ...['synthesis-verification.json', 'synthesis.json'],
    ]);
    expect(await published(fleet, review, 'report-architecture.json')).toEqual({
      coverage: 'All of src.',
      records: [route('ARC-1', 'As of round 3.'), expect.objectContaining({ id: 'ARC-2' })],
    });
    expect(await published(fleet, review, 'synthesis.json')).toEqual(crew.answerTo(crew.job('synthesis-author 1')));
    for (const key of keys) {
      expect(await text((await world.deployment.objects.get(key))!)).not.toMatch(
        /Overclaims|Mended|round 2|"(answers|lifted|close)": \[/,
      );
    }
  });

  test('stops when the records are blocked a third time, before any public text is written', async () => {
    const fleet = await world.fleet(mailer);
    const crew = await Crew.start(fleet, blocksUpTo('record-judge', 3));

    expect(await crew.finish()).toMatchObject({
      stop: { reason: 'blockers_remain' },
      blockers: [{ id: 'B-1', member: 'architecture', problem: 'Overclaims, in round 3.' }],
      stages: ['done', 'stopped', 'ahead', 'ahead', 'ahead'].map((state) => ({ state })),
    });
    expect(crew.steps.at(-1)).toBe('record-judge 3');
    expect(await fleet.objects('reviews')).toEqual([]);
  });

  test.each([
    ['profile', 2, 'synthesis'],
    ['synthesis', 1, 'profile'],
  ])('gives the %s %d corrections and no more, without rerunning the %s', async (loop, most, other) => {
    const fleet = await world.fleet(mailer);
    const past = await Crew.start(fleet, blocksUpTo(`${loop}-judge`, most + 1));
    expect(await past.finish()).toMatchObject({ state: 'stopped', stop: { reason: 'blockers_remain' } });
    expect(await fleet.objects('reviews')).toEqual([]);
    const at = await Crew.start(fleet, blocksUpTo(`${loop}-judge`, most));
    expect(await at.finish()).toMatchObject({ state: 'published' });

    const rounds = Array.from({ length: most + 1 }, (_, index) => [
      `${loop}-author ${index + 1}`,
      `${loop}-judge ${index + 1}`,
    ]);
    for (const crew of [past, at]) expect(stepsOf(crew, new RegExp(loop))).toEqual(rounds.flat());
    expect(stepsOf(at, new RegExp(other))).toEqual([`${other}-author 1`, `${other}-judge 1`]);
    expect(inputOf(at.job(`${loop}-judge 2`), 'differences')).toContain('+Says: As of round 2.');
  });

  test('shows a declined blocker to the next judge, and keeps the record as it was', async () => {
    const fleet = await world.fleet(mailer);
    const declined = { answers: [{ blocker: 'B-1', outcome: 'declined', reason: 'Line 4 says three.' }], records: [] };
    const crew = await Crew.start(fleet, (job) =>
      stepOf(job) === 'record-judge 1' ? blocking(job) : stepOf(job) === 'analyst architecture 2' && declined,
    );
    const { review } = await crew.finish();

    expect(inputOf(crew.job('record-judge 2'), 'blockers')).toContain('Answered as declined: Line 4 says three.');
    expect(inputOf(crew.job('record-judge 2'), 'differences')).toContain('# architecture is unchanged');
    expect(await published(fleet, review, 'report-architecture.json')).toMatchObject({ records: [route('ARC-1'), {}] });
  });

  test('keeps each entry and limit until it is closed by name, and has the synthesis cite those that are left', async () => {
    const fleet = await world.fleet(mailer);
    const conflict = { kind: 'conflict', id: 'REC-1', records: ['ARC-1', 'DAT-1'], text: 'They differ.' };
    const qualified = { kind: 'qualified', id: 'REC-2', record: 'SEC-1', text: 'Not for bulk mail.' };
    const limits = [{ id: 'LIM-1', records: [], text: 'Nobody read the provider.' }];
    const crew = await Crew.start(fleet, (job, sound) => {
      const byStep: Record<string, object> = {
        'reconciler 1': { entries: [conflict, qualified] },
        'record-judge 1': { ...blocking(job, 'reconciliation'), limits },
        'reconciler 2': { close: [{ id: 'REC-2', reason: 'It was wrong.' }] },
        'record-judge 2': { limits, lifted: [] },
      };
      return { ...sound, ...byStep[stepOf(job)] };
    });
    const faultsOf = async (job: Job, change: object) =>
      (await crew.submit(job, { ...crew.answerTo(job), ...change }, { check: true })).data;

    const judge = await crew.reach('record-judge 2');
    expect(crew.steps).toEqual([...OPENING, 'reconciler 2', 'record-judge 2']);
    expect(inputOf(judge, 'differences')).toContain('Closed REC-2: It was wrong.');
    expect(await faultsOf(judge, { limits: [] })).toMatchObject({
      faults: [{ problem: expect.stringContaining('LIM-1') }],
    });
    await crew.submit(judge);
    const author = await crew.reach('synthesis-author 1');
    expect(await faultsOf(author, { limitations: [] })).toMatchObject({
      faults: ['REC-1', 'LIM-1'].map((id) => ({ problem: expect.stringContaining(`${id} must be cited`) })),
    });
    await crew.submit(author);

    const { review } = await crew.finish();
    expect(await published(fleet, review, 'reconciliation.json')).toEqual({
      summary: 'As of round 2.',
      entries: [conflict],
    });
  });

  test('states a record fault that the synthesis judge finds, which a later round cannot drop, and reopens no record', async () => {
    const fleet = await world.fleet(mailer);
    const record_faults = [{ record: 'DAT-1', problem: 'The loop makes four tries.', misleading: false }];
    const crew = await Crew.start(
      fleet,
      (job, sound) => job.role === 'synthesis-judge' && { ...(job.round === 1 ? blocking(job) : sound), record_faults },
    );

    const judge = await crew.reach('synthesis-judge 2');
    expect(await crew.submit(judge, { ...crew.answerTo(judge), record_faults: [] })).toBeRefused('invalid_output');
    await crew.submit(judge);
    const { review } = await crew.finish();

    expect(stepsOf(crew, /analyst|reconciler|record-judge|scope/)).toEqual(OPENING);
    expect(await published(fleet, review, 'synthesis-verification.json')).toMatchObject({ record_faults });
    expect(await (await pageOf(fleet, `${review}/synthesis.html`)).text()).toContain('The loop makes four tries.');
  });

  test('stops at a record fault that would leave the synthesis misleading', async () => {
    const fleet = await world.fleet(mailer);
    const record_faults = [{ record: 'ARC-1', problem: 'It never retries.', misleading: true }];
    const crew = await Crew.start(
      fleet,
      (job) => job.role === 'synthesis-judge' && { ...blocking(job), record_faults },
    );

    expect(await crew.finish()).toMatchObject({
      stop: { reason: 'record_fault', message: expect.stringContaining('It never retries.') },
    });
    expect(stepsOf(crew, /synthesis|analyst.* 2/)).toEqual(['synthesis-author 1', 'synthesis-judge 1']);
    expect(await fleet.objects('reviews')).toEqual([]);
  });

  test('never lets a worker judge what it wrote, says what the run waits for, and names each author', async () => {
    const fleet = await world.fleet(mailer);
    const crew = await Crew.start(fleet);
    for (let left = OPENING.length - 1; left > 0; left--) await crew.submit(await crew.claim({ worker: 'writer' }));

    expect(await crew.next({ worker: 'writer' })).toBeRefused('no_job', 'waits for a different worker');
    expect((await crew.status()).waits_for).toEqual([
      'a different worker to claim record-judge: one that is not writer',
    ]);
    await crew.submit(await crew.claim({ worker: 'judge', driver: 'command' }), undefined, {
      usage: { model: 'some-model' },
    });
    for (const worker of ['writer', 'judge']) await crew.submit(await crew.claim({ worker }));
    expect(stepOf(await crew.claim({ worker: 'writer' }))).toBe('synthesis-judge 1');
    expect(stepOf(await crew.claim({ worker: 'judge' }))).toBe('profile-judge 1');
    for (const job of crew.served.slice(-2)) await crew.submit(job);

    expect(await published(fleet, (await crew.finish()).review, 'overview.json')).toMatchObject({
      identity: {
        authors: expect.arrayContaining([
          { member: 'report-data', worker: 'writer', driver: 'fleet', model: null },
          { member: 'record-verification', worker: 'judge', driver: 'command', model: 'some-model' },
        ]),
      },
    });
  });
});
