import { expect, test } from '@jest/globals';
import type { Output } from '@landfall/contracts';
import { adds, CHECK, clashesWith, crowdOf, dataOf, type Member, proveAll, type World } from '../../harness/story';

const FLAKE = `if [ -e "$STAGE/flake" ]; then rm "$STAGE/flake"; exit 1; fi; ${CHECK}`;
const DAY_MS = 86_400_000;

export function reportStories(world: World): void {
  test('reports what landed, was returned, flaked and waited, by agent and by period, and pages the history', async () => {
    const fleet = await world.fleet({ gate: (stage) => stage.job('test', FLAKE) });
    const { repository, api } = fleet;
    const crowd = await proveAll(await crowdOf(fleet, [adds('a'), adds('b'), clashesWith('c', 'a')], ['ann', 'bo']));
    const [a, b, c] = crowd as [Member, Member, Member];
    dataOf(await a.agent.accept(a));
    fleet.stage.set('flake');
    dataOf(await b.agent.accept(b));
    expect(await c.agent.accept(c)).toBeRefused('gate_failed');

    const latest = dataOf(await api.call('history', { repository, limit: 2 }));
    const older = dataOf(await api.call('history', { repository, before: latest.next_before }));
    expect(latest.endings).toMatchObject([
      { effort: 'c', code: 'gate_failed', run: expect.any(Number) },
      { effort: 'b', state: 'landed' },
    ]);
    expect(older).toMatchObject({ endings: [{ effort: 'a', agent: 'ann' }], next_before: null });

    const report = await fleet.cli.must<Output<'report'>>('report');
    expect(report).toMatchObject({
      totals: { landed: 2, returned: 1, flakes: 1, jobs_reused: 1, jobs_run: 1 },
      returns: [{ code: 'gate_failed', count: 1 }],
      flaky_jobs: [{ job: 'test', count: 1 }],
      agents: [
        { agent: 'ann', landed: 1, returned: 1, flakes: 0 },
        { agent: 'bo', landed: 1, returned: 0, flakes: 1 },
      ],
    });
    const [ofB = NaN, ofA = NaN] = [latest.endings[1]?.waited_ms, older.endings[0]?.waited_ms];
    expect(Math.abs((report.totals.mean_wait_ms ?? NaN) - (ofA + ofB) / 2)).toBeLessThan(3);
    expect(Math.abs((report.totals.longest_wait_ms ?? NaN) - Math.max(ofA, ofB))).toBeLessThan(3);
    expect(report.series.reduce((sum, { landed }) => sum + landed, 0)).toBe(2);

    await world.query(`UPDATE landing.tallies SET starts = starts - interval '72 hours' WHERE repository = $1`, [
      repository,
    ]);
    for (const [days, landed] of [
      [2.99, 0],
      [3.01, 2],
      [400, 2],
    ] as const) {
      const { totals, agents } = dataOf(await api.call('report', { repository, since_ms: days * DAY_MS }));
      expect([totals.landed, agents.length]).toEqual([landed, landed]);
    }
  });
}
