import { randomUUID } from 'node:crypto';
import { get } from 'node:http';
import { expect, test } from '@jest/globals';
import { Client } from '@landfall/client';
import type { Input } from '@landfall/contracts';
import { adds, dataOf, until, type World } from '../../harness/story';

const DAY_MS = 86_400_000;

export function serverStories(world: World): void {
  const clientWith = (token: string) => new Client({ url: world.deployment.url, token });

  test('lets an issuer make only short-lived tokens for agents, within its own scope and lifetime', async () => {
    const admin = clientWith(world.deployment.adminToken);
    const own = dataOf(
      await admin.call('admin.tokens.create', {
        name: 'i',
        role: 'issuer',
        repositories: ['shop'],
        ttl_ms: 2 * DAY_MS,
      }),
    );
    const issue = (input: Partial<Input<'admin.tokens.create'>>) =>
      clientWith(own.token).call('admin.tokens.create', { name: 'a', role: 'agent', ...input });
    const daysLeft = ({ expires_at }: { expires_at: string | null }) =>
      Math.round((Date.parse(expires_at ?? '') - Date.now()) / DAY_MS);

    const [usual, longest] = [dataOf(await issue({})), dataOf(await issue({ ttl_ms: 7 * DAY_MS }))];

    expect([usual.repositories, daysLeft(usual), daysLeft(longest)]).toEqual([['shop'], 1, 2]);
    for (const role of ['viewer', 'owner', 'issuer', 'admin', 'runner'] as const)
      expect(await issue({ role })).toBeRefused('forbidden');
    expect(await issue({ repositories: ['shop', 'bank'] })).toBeRefused('forbidden', 'bank');
    expect(await issue({ ttl_ms: 8 * DAY_MS })).toBeRefused('forbidden', 'at most 7 days');
  });

  test('lets a drained runner finish its job and gives it no more, even after it restarts', async () => {
    const fleet = await world.fleet({ gate: (stage) => stage.job('test', 'true', 'runs_on = ["by-hand"]') });
    const { admin, repository } = fleet;
    const runner = clientWith(await fleet.token('runner'));
    const life = () => ({ name: repository, instance: randomUUID(), labels: ['by-hand'], environment: 'e', slots: 2 });
    const claim = async (identity: ReturnType<typeof life>) =>
      dataOf(await runner.call('runner.claim', { runner: identity, wait_ms: 0 })).assignment;
    const [first, second] = [life(), life()];
    const [a, b] = [await fleet.commit(adds('a')), await fleet.commit(adds('b'))];
    const proving = fleet.agent.done(a);
    const held = await until(() => claim(first));

    const drained = await admin.call('admin.runners.drain', { name: repository });
    expect(drained).toMatchObject({ data: { runners: [{ state: 'draining', busy: 1 }] } });
    const ended = { ending: { kind: 'passed' }, output: { tail: '', length: 0 }, log_uploaded: false } as const;
    dataOf(await runner.call('runner.finish', { claim: held.claim, ...ended }));
    expect(await proving).toSucceed();

    expect((await b.done('--wait', '0s')).data.progress?.waits_on).toContain('is drained');
    await until(
      async () =>
        (await world.query(`SELECT FROM landing.runs WHERE repository = $1 AND state = 'queued'`, [repository])).length,
    );
    expect([await claim(first), await claim(second)]).toEqual([null, null]);
    const listed = dataOf(await clientWith(await fleet.token('admin')).call('admin.runners', {}));
    expect(listed.runners).toMatchObject([{ name: repository, state: 'drained', busy: 0 }]);

    dataOf(await admin.call('admin.runners.undrain', { name: repository }));
    expect(await claim(second)).toMatchObject({ repository });
    dataOf(await fleet.api.call('cancel', { repository, effort: 'b' }));
    dataOf(await runner.call('runner.leave', { instance: second.instance }));
  });

  test('breaks a boundary, and rejects the late writes of its holder', async () => {
    const fleet = await world.fleet();
    await fleet.prove(adds('a'));
    const place = { repository: fleet.repository, effort: 'a' };
    const enter = (lease: string) =>
      fleet.api.call('journal.enter', { ...place, lease, verb: 'worktree drop', host: 'here', pid: 7 });
    const held = async () =>
      dataOf(await fleet.admin.call('admin.boundaries', { repository: fleet.repository })).boundaries;
    const stuck = randomUUID();
    dataOf(await enter(stuck));
    expect(await held()).toMatchObject([{ ...place, verb: 'worktree drop', pid: 7 }]);

    expect(await fleet.admin.call('admin.boundaries.break', place)).toMatchObject({
      data: { broken: [{ id: stuck }] },
    });

    expect(await held()).toEqual([]);
    expect(await enter(stuck)).toBeRefused('lease_lost');
    expect(await fleet.api.call('drop', { ...place, lease: stuck })).toBeRefused('lease_lost');
    expect(await enter(randomUUID())).toSucceed();
  });

  test('answers to a foreign host name only as a cluster', async () => {
    const statusFor = (host: string) =>
      new Promise((resolve) =>
        get(`${world.deployment.url}/healthz`, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)),
      );
    const foreign = world.mode === 'embedded' ? 403 : 200;

    const statuses = await Promise.all(
      ['localhost:1', '[::1]', 'rebound.example', 'localhost.example:7420'].map(statusFor),
    );

    expect(statuses).toEqual([200, 200, foreign, foreign]);
  });

  test('applies a stored limit on every replica at once and after a restart, and then its variable again', async () => {
    const fleet = await world.fleet();
    const { admin, repository } = fleet;
    const set = (name: Input<'admin.limits.set'>['name'], value: number) =>
      admin.call('admin.limits.set', { name, value });
    /** Asked often enough to reach both replicas of landing. */
    const allSay = async (detail: string) => {
      const reports = await Promise.all(Array.from({ length: 8 }, () => admin.call('doctor', { repository })));
      return reports.every((report) => JSON.stringify(report).includes(detail));
    };

    dataOf(await set('config_bytes', 10));
    expect(await allSay('and may be 10 ')).toBe(true);
    await world.deployment.kill('landing');
    await world.deployment.restart();
    await until(() => allSay('and may be 10 '));
    dataOf(await admin.call('admin.limits.reset', { name: 'config_bytes' }));
    expect(await allSay('1 job')).toBe(true);

    expect(await set('request_bytes', 10)).toBeRefused('invalid_arguments');
    dataOf(await set('artifact_bytes', 7));
    expect(dataOf(await admin.call('whoami', {})).limits.artifact_bytes).toBe(7);
    const reset = await admin.call('admin.limits.reset', { name: 'artifact_bytes' });
    expect(reset).toMatchObject({ data: { value: 5_000_000, source: 'environment' } });
  });
}
