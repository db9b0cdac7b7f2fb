import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { checkout } from '../../harness/servers';
import { adds, clashesWith, dataOf, until, type World } from '../../harness/story';
import { metricsOf, scrape } from './scrape';

export function metricStories(world: World): void {
  test('counts landings, returns and reuse, and names a repository only to a token that reaches it', async () => {
    const [fleet, other] = await Promise.all([world.fleet(), world.fleet()]);
    const [first, second] = await fleet.prove(adds('a'), clashesWith('b', 'a'));
    dataOf(await fleet.agent.accept(first));
    expect(await fleet.agent.accept(second)).toBeRefused('gate_failed');
    await fetch(`${world.deployment.url}/v1/made/up`);

    await until(async () => (await metricsOf(fleet))['returns_total{code=gate_failed}'] === 1);
    expect(await metricsOf(fleet)).toMatchObject({
      landings_total: 1,
      line_length: 0,
      'landing_results_total{source=reused}': 1,
      'landing_wait_seconds_bucket{le=+Inf}': 1,
      'jobs_total{result=failed}': 2,
      'requests_total{operation=accept,outcome=gate_failed}': 1,
      'requests_total{operation=unknown,outcome=unauthenticated}': 1,
    });
    const read = async (token?: string) => (await scrape(fleet, token)).text();
    const [anonymous, scoped] = [await read(), await read(other.api.login.token)];
    expect(anonymous).toMatch(/^landfall_landings_total [1-9]/m);
    expect(anonymous).not.toContain('repo-');
    expect(scoped).toContain(`landfall_landings_total{repository="${other.repository}"} 0`);
    expect(scoped).not.toContain(fleet.repository);
    expect((await scrape(fleet, 'guess')).status).toBe(401);
    expect((await scrape(fleet, await fleet.token('runner'))).status).toBe(403);

    for (const file of ['deploy/alerts.yaml', 'docs/monitoring.md']) {
      const named = readFileSync(join(checkout, file), 'utf8').match(/\blandfall_\w+/g) ?? [];
      expect(named).toContain('landfall_line_oldest_wait_seconds');
      expect(named.filter((name) => !anonymous.includes(`# TYPE ${name} `))).toEqual([]);
    }
  });

  if (world.mode !== 'embedded') return;

  test('shows that runners are missing, and what waits for them', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a'));
    await fleet.upstream.push(adds('z').files);
    const runner = { name: 'embedded' };
    dataOf(await fleet.admin.call('admin.runners.drain', runner));
    await fleet.submit(effort);

    await until(async () => (await metricsOf(fleet)).jobs_without_runner === 1);
    const starved = await metricsOf(fleet);
    dataOf(await fleet.admin.call('admin.runners.undrain', runner));

    expect(starved).toMatchObject({ 'runners{state=ready}': 0, runner_slots_free: 0, jobs_queued: 1, line_length: 1 });
    expect(starved.line_oldest_wait_seconds).toBeGreaterThan(0);
    await until(async () => (await metricsOf(fleet)).landings_total === 1);
    expect(await metricsOf(fleet)).toMatchObject({
      'runners{state=ready}': 1,
      runner_slots_free: 1,
      jobs_without_runner: 0,
      line_oldest_wait_seconds: 0,
    });
  });
}
