import { expect, test } from '@jest/globals';
import {
  adds,
  type Effort,
  editsRow,
  type Fleet,
  inEveryMode,
  receiptIn,
  UNMET,
  until,
  watchingPlan,
} from '../harness/story';

const withWindow = (window: string) => ({
  ...watchingPlan,
  acceptance: `pre_authorized = ["**"]\nanswer_window = "${window}"`,
});

inEveryMode('turns', {}, (world) => {
  const rowOf = async (fleet: Fleet, { name }: Effort) =>
    (await fleet.line()).rows.find(({ effort }) => effort === name);
  /** Stands in for the clock, by moving a stored time to now. */
  const elapse = (fleet: Fleet, table: string, column: string) =>
    world.query(`UPDATE landing.${table} SET ${column} = now() WHERE repository = $1 AND ${column} IS NOT NULL`, [
      fleet.repository,
    ]);

  /** `second`, overtaken once and then served again. */
  async function servedAgain(fleet: Fleet, ...firstAnswer: string[]) {
    const { effort, receipt } = await fleet.stopAtPlan();
    if (firstAnswer.length > 0) await effort.answer(receipt, ...firstAnswer);
    await fleet.land(adds('overtaker'));
    return { effort, receipt: receiptIn(await effort.accept()) };
  }

  test('keeps the place of work that went stale: later work is gated on top, and only its publication waits', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [later] = await fleet.prove(adds('later'));
    const { effort, receipt } = await servedAgain(fleet);

    await fleet.submit(later);

    await fleet.waitsOn(later, /decision about second, which has a turn/);
    expect(await rowOf(fleet, effort)).toMatchObject({ place: 1, state: 'awaiting_judgment' });
    expect(fleet.stage.runs().map(({ holds }) => holds.join())).toEqual(['first,later,overtaker,second']);
    expect(await effort.answer(receipt)).toSucceed();
    expect(await later.outcome()).toSucceed();
    expect(await fleet.upstream.landed()).toEqual(['first', 'overtaker', 'second', 'later']);
    expect(fleet.stage.runs()).toHaveLength(2);
  });

  test('lets the work ahead of a turn land without waiting for it', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [ahead] = await fleet.prove(adds('ahead'));
    const { effort } = await fleet.stopAtPlan();
    fleet.stage.hold('ahead');
    await fleet.submit(ahead);
    await fleet.stage.begins('ahead');
    const receipt = receiptIn(await effort.accept());
    expect((await rowOf(fleet, effort))?.place).toBe(2);

    fleet.stage.release('ahead');

    expect(await ahead.outcome()).toSucceed();
    expect(await effort.answer(receipt)).toSucceed();
  });

  test('renews a turn at the back when work ahead of it leaves', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [ahead, later] = await fleet.prove(adds('ahead'), adds('later'));
    const { effort } = await fleet.stopAtPlan();
    fleet.stage.hold();
    await fleet.submit(ahead);
    await fleet.stage.begins('ahead');
    const receipt = receiptIn(await effort.accept());
    await fleet.submit(later);

    await ahead.cli.must('withdraw');

    expect(await effort.answer(receipt)).toBeRefused('composition_stale');
    await effort.accept();
    expect((await fleet.line()).rows).toMatchObject([
      { effort: 'later', place: 1 },
      { effort: 'second', place: 2 },
    ]);
    fleet.stage.release();
  });

  test('ends a turn that lapses, and makes its effort rest four times longer each time', async () => {
    const fleet = await world.fleet(withWindow('1h'));
    const others = await fleet.prove(adds('x'), adds('y'), adds('z'));
    const { effort } = await servedAgain(fleet);
    const lapse = async (waiting: Effort) => {
      await fleet.submit(waiting);
      await fleet.waitsOn(waiting, /has a turn/);
      await elapse(fleet, 'submissions', 'turn_until');
      expect(await waiting.outcome()).toSucceed();
      const rest = `SELECT round(extract(epoch FROM rests_until - now()) / 3600)::integer AS hours FROM landing.efforts WHERE repository = $1 AND lapses > 0`;
      return world.query(rest, [fleet.repository]);
    };

    expect(await lapse(others[0])).toEqual([{ hours: 4 }]);
    await effort.accept();
    expect((await rowOf(fleet, effort))?.place).toBeNull();
    expect(await others[1].accept()).toSucceed();

    await elapse(fleet, 'efforts', 'rests_until');
    await effort.accept();
    expect(await lapse(others[2])).toEqual([{ hours: 16 }]);
  });

  test('buys no more time for asking again', async () => {
    const fleet = await world.fleet(watchingPlan);
    const { effort } = await servedAgain(fleet);
    const before = await rowOf(fleet, effort);

    await effort.accept();

    expect(before?.copy?.turn_until).toEqual(expect.any(String));
    expect(await rowOf(fleet, effort)).toEqual(before);
  });

  test('gives no turns with a window of nothing', async () => {
    const fleet = await world.fleet(withWindow('0s'));
    const [later] = await fleet.prove(adds('later'));
    const { effort } = await servedAgain(fleet);

    expect((await rowOf(fleet, effort))?.place).toBeNull();
    expect(await later.accept()).toSucceed();
  });

  test('opens a variance’s window when its gate is green, keeps its place, and lets an owner lengthen it', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [ahead, later] = await fleet.prove(adds('ahead'), adds('later'));
    const { effort, receipt } = await fleet.stopAtPlan();
    await effort.answer(receipt, ...UNMET);
    fleet.stage.hold('ahead');
    await fleet.submit(ahead);
    await fleet.stage.begins('ahead');
    await effort.submit();
    await fleet.stage.begins('ahead', 'second');
    await fleet.submit(later);
    expect(await rowOf(fleet, effort)).toMatchObject({ place: 2, copy: null });

    await ahead.cli.must('withdraw');
    const stop = await effort.outcome();
    const turnEnd = async () => Date.parse((await rowOf(fleet, effort))?.copy?.turn_until ?? '');
    const opened = await turnEnd();
    expect(await fleet.cli.run('line', 'extend', 'second', '--by', '10m')).toBeRefused('forbidden');
    await fleet.owner.must('line', 'extend', 'second', '--by', '10m');
    expect(await turnEnd()).toBe(opened + 600_000);

    await fleet.upstream.push({ 'hotfix.md': '' });
    await fleet.cli.must('doctor');
    const fresh = await until(async () => {
      const served = (await effort.outcome()).data.integration_judgment?.composition;
      return served !== receiptIn(stop) && served;
    });
    expect((await fleet.line()).rows).toMatchObject([
      { effort: 'second', place: 1 },
      { effort: 'later', place: 2 },
    ]);
    expect(await turnEnd()).toBeGreaterThanOrEqual(opened + 600_000);
    await fleet.owner.in(effort.path).must('accept', '--confirmed', '--variance', 'plan', '--composition', fresh);
    expect(await later.outcome()).toSucceed();
  });

  test('lands sixteen agents that edit one watched file at once, with at most two servings each on average', async () => {
    const fleet = await world.fleet(watchingPlan);
    const efforts = await fleet.prove(...Array.from({ length: 16 }, (_, index) => editsRow(`e${index}`, 4 * index)));
    let servings = 0;

    await Promise.all(
      efforts.map(async (effort) => {
        for (let reply = await effort.accept(); !reply.ok;) {
          const served = reply.error?.code === 'awaiting_judgment';
          if (served) servings++;
          else expect(reply).toBeRefused('composition_stale');
          reply = await (served ? effort.answer(receiptIn(reply)) : effort.accept());
        }
      }),
    );

    expect(await fleet.upstream.landed()).toHaveLength(16);
    expect(servings).toBeGreaterThanOrEqual(15);
    expect(servings / 16).toBeLessThanOrEqual(2);
  });
});
