import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { adds, dataOf, inEveryMode, until } from '../harness/story';

inEveryMode('boundaries', { env: { LANDFALL_LEASE_MS: '2000' } }, (world) => {
  test('refuses a different verb while one holds the checkout, naming the holder, until a dead holder lapses', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a'));
    fleet.stage.hold();
    const { child } = effort.cli.spawn('done', '--rerun');
    await fleet.stage.begins('a');

    for (const verb of ['update', 'accept']) {
      expect(await effort.cli.run(verb)).toBeRefused('boundary_held', new RegExp(`landfall done.*${child.pid}`));
    }
    expect(await effort.done('--rerun', '--wait', '0s')).toBeRefused('pending');
    child.kill('SIGKILL');

    await until(async () => (await effort.cli.run('update')).ok);
    fleet.stage.release();
  });

  test('holds nothing between calls, or while a submission waits', async () => {
    const fleet = await world.fleet();
    const [submitted] = await fleet.prove(adds('a'));
    const gating = await fleet.commit(adds('b'));
    await fleet.land(adds('z'));
    fleet.stage.hold();
    const landing = submitted.accept();
    await fleet.stage.begins('a');
    await gating.done('--wait', '0s');

    expect(await submitted.cli.run('update')).toSucceed();
    expect(await gating.cli.run('update')).toSucceed();

    fleet.stage.release();
    expect(await landing).toSucceed();
    expect(await gating.outcome()).toBeRefused('tree_changed');
  });

  test('rejects a late write from a holder whose lease has lapsed', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a'));
    const place = { repository: fleet.repository, effort: 'a' };
    const acquire = (lease: string, verb: 'drop' | 'update') =>
      fleet.api.call('boundary.acquire', { ...place, lease, verb, process: 'a story' });
    const late = randomUUID();
    const first = dataOf(await acquire(late, 'drop'));

    const second = await until(async () => {
      const taken = await acquire(randomUUID(), 'update');
      return taken.ok && taken.data;
    });

    expect(second.fence).toBeGreaterThan(first.fence);
    expect(await fleet.api.call('drop', { ...place, lease: late })).toBeRefused('lease_lost');
    expect(await fleet.api.call('boundary.renew', { ...place, lease: late })).toBeRefused('lease_lost');
    expect(await effort.route()).toBe('accept');
  });
});
