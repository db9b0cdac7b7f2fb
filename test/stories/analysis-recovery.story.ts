import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { blocking, Crew, mailer, pageOf, type Script, stepOf } from '../harness/analysis';
import { adds, dataOf, type Fleet, inEveryMode, until } from '../harness/story';

const env = {
  LANDFALL_ANALYSIS_TICK_MS: '200',
  LANDFALL_LIMIT_ANALYSIS_RUNS: '10',
  LANDFALL_LIMIT_SOURCE_BYTES: '100000',
};

const titled =
  (title: string): Script =>
  (job, sound) =>
    job.role === 'synthesis-author' && { ...sound, title };

async function currentTitle(fleet: Fleet) {
  const overview = await pageOf(fleet, 'latest/set/overview.json');
  return ((await overview.json()) as { title: string }).title;
}

inEveryMode('an analysis under faults', { analysis: true, env, expectsFaults: true, usually: ['cluster'] }, (world) => {
  /** The last write of a publication fails, after the set has been stored and its row written. */
  async function jamPointers(): Promise<() => Promise<unknown>> {
    await world.query(`
      CREATE FUNCTION publisher.jam() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'The disk is full'; END $$;
      CREATE TRIGGER jam BEFORE INSERT OR UPDATE ON publisher.pointers FOR EACH ROW EXECUTE FUNCTION publisher.jam()`);
    return () => world.query('DROP FUNCTION publisher.jam CASCADE');
  }

  const failsToPublish = (crew: Crew) => until(async () => (await crew.status()).waits_for[0]?.includes('last failed'));

  test('resumes from a crash at each stage, with no cache, and repeats no accepted job', async () => {
    const fleet = await world.fleet(mailer);
    const script: Script = (job) => job.role.endsWith('judge') && job.round === 1 && blocking(job);
    const stages = [
      ...['scope 1', 'analyst data 1', 'reconciler 1', 'record-judge 1', 'analyst architecture 2'],
      ...['profile-author 1', 'synthesis-author 1', 'profile-judge 1', 'synthesis-judge 2'],
    ];
    const crews = await Promise.all(stages.map(() => Crew.start(fleet, script)));
    const held = await Promise.all(crews.map((crew, index) => crew.reach(stages[index]!)));
    const unjam = await jamPointers();
    const publishing = await Crew.start(fleet, script);
    await publishing.work();
    await failsToPublish(publishing);

    await Promise.all([world.deployment.kill('analysis'), world.deployment.kill('publisher')]);
    for (const root of [world.deployment.home, world.deployment.directory])
      await rm(join(root, 'cache/analysis'), { recursive: true, force: true });
    await world.deployment.restart();
    await unjam();

    for (const [index, crew] of crews.entries()) expect(await crew.submit(held[index]!)).toSucceed();
    for (const crew of [publishing, ...crews]) {
      expect(await crew.finish()).toMatchObject({ state: 'published', cost: { calls: 17 } });
      expect([...crew.steps].sort()).toEqual([...new Set(publishing.steps)].sort());
    }
    await until(async () => (await fleet.objects('sources')).length === 0);
  });

  test('leaves the old set whole when publication fails at its last write, and publishes once it can', async () => {
    const fleet = await world.fleet(mailer);
    const old = await Crew.publish(fleet, titled('Old'));
    const unjam = await jamPointers();
    const crew = await Crew.start(fleet, titled('New'));
    await crew.work();
    await failsToPublish(crew);

    const stored = (await fleet.objects('reviews')).map((key) => key.split('/')[2]);
    const unpublished = stored.find((id) => id !== old);
    expect(await currentTitle(fleet)).toBe('Old');
    expect(await fleet.cli.run('analysis', 'handoff', '--out', join(fleet.directory, 'old'))).toMatchObject({
      data: { review: old },
    });
    expect((await pageOf(fleet, `${unpublished}/`)).status).toBe(404);

    await unjam();
    expect(await crew.finish()).toMatchObject({ review: unpublished });
    expect(await currentTitle(fleet)).toBe('New');
    expect((await pageOf(fleet, `${old}/`)).status).toBe(200);
  });

  test('publishes nothing of a run whose stored answers no longer pass the checks', async () => {
    const fleet = await world.fleet(mailer);
    const crew = await Crew.start(fleet);
    const last = await crew.reach('synthesis-judge 1');
    await world.query(
      `UPDATE analysis.jobs SET answer = replace(answer::text, 'attempt < 3', 'attempt < 9')::json WHERE run = $1`,
      [crew.run],
    );
    await crew.submit(last);

    expect(await crew.finish()).toMatchObject({ stop: { reason: 'refused_by_publisher' } });
    expect(await fleet.objects('reviews')).toEqual([]);
  });

  test('refuses more text, and more runs at once, than its limits allow', async () => {
    const large = await world.fleet({ files: { 'a.txt': 'a\n'.repeat(60_000) } });
    expect(await large.api.call('analysis.start', { repository: large.repository })).toBeRefused(
      'limit_exceeded',
      'SOURCE_BYTES',
    );

    const { api, repository } = await world.fleet(mailer);
    const started = await Promise.all(Array.from({ length: 11 }, () => api.call('analysis.start', { repository })));
    expect(started.filter(({ ok }) => !ok)).toMatchObject([{ error: { code: 'limit_exceeded' } }]);
  });

  test('lets a run that keeps failing to publish be cancelled', async () => {
    const fleet = await world.fleet(mailer);
    const unjam = await jamPointers();
    const crew = await Crew.start(fleet);
    await crew.work();
    await failsToPublish(crew);

    expect(await fleet.api.call('analysis.cancel', { run: crew.run })).toMatchObject({ data: { state: 'stopped' } });
    await unjam();
  });

  test('points at the later of two racing runs, whichever finishes last, and keeps both', async () => {
    const fleet = await world.fleet(mailer);
    for (const race of ['together', 'the earlier last']) {
      const crews = [
        await Crew.start(fleet, titled(`Earlier, ${race}`)),
        await Crew.start(fleet, titled(`Later, ${race}`)),
      ];
      const last = await Promise.all(crews.map((crew) => crew.reach('synthesis-judge 1')));
      const finish = async (index: number) => (await crews[index]!.submit(last[index]!), crews[index]!.finish());
      const ended =
        race === 'together' ? await Promise.all([finish(0), finish(1)]) : [await finish(1), await finish(0)];

      expect(await currentTitle(fleet)).toBe(`Later, ${race}`);
      for (const { review } of ended) expect((await pageOf(fleet, `${review}/`)).status).toBe(200);
    }
  });

  test('gives a silent worker’s job to another, and refuses its late answer', async () => {
    const crew = await Crew.start(await world.fleet(mailer));
    const silent = await crew.claim({ lease_ms: 100 });
    const taken = await until(async () => {
      const claimed = await crew.next();
      return claimed.ok && claimed.data.job;
    });

    expect(stepOf(taken)).toBe('scope 1');
    expect(await crew.submit(silent)).toBeRefused('lease_lost', 'another worker took it');
    expect(await crew.submit(taken)).toSucceed();
    expect(await crew.submit(taken)).toSucceed();
    expect(await crew.status()).toMatchObject({ cost: { calls: 2 }, jobs: [{ state: 'accepted' }, {}, {}, {}] });
  });

  test('stops a run that is out of time, with nobody working', async () => {
    const crew = await Crew.start(await world.fleet(mailer), undefined, { max_ms: 1 });

    expect(await crew.status(20_000)).toMatchObject({
      stop: { reason: 'limit_exceeded', message: expect.stringContaining('time') },
    });
  });

  test('starts a run after every two landings, on what has landed since the last review', async () => {
    const fleet = await world.fleet(mailer);
    const { repository } = fleet;
    const admin = fleet.cli.with({ LANDFALL_TOKEN: world.deployment.adminToken });
    const runs = async () => dataOf(await fleet.api.call('analysis.runs', { repository })).runs;
    await Crew.publish(fleet);
    const reviewed = await fleet.upstream.head();
    await fleet.land(adds('before'));
    expect(
      await fleet.admin.call('admin.analysis.schedule', { repository, schedule: { every: 2, method: 'nope' } }),
    ).toBeRefused('not_found', 'no method nope');
    await admin.must('admin', 'analysis', '--every', '2', '--since-last');

    await fleet.land(adds('a'));
    await fleet.land(adds('b'));
    const [started, ...earlier] = await until(async () => (await runs()).length > 1 && runs());

    expect(started).toMatchObject({ started_by: 'the schedule', commit: await fleet.upstream.head(), since: reviewed });
    expect(earlier).toHaveLength(1);
    await admin.must('admin', 'analysis', '--every', '0');
    expect(await fleet.api.call('analysis.runs', { repository })).toMatchObject({ data: { schedule: null } });
  });
});
