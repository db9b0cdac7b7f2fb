import { afterEach, expect, test } from '@jest/globals';
import { Client } from '@landfall/client';
import type { WebhookEvent } from '@landfall/contracts';
import { Webhook } from 'standardwebhooks';
import {
  adds,
  broken,
  dataOf,
  editsRow,
  type Fleet,
  UNMET,
  until,
  watchingPlan,
  type World,
  writes,
} from '../../harness/story';
import { everythingKept } from '../admin/traces';
import { Listener } from './listener';
import { metricsOf } from './scrape';

export function webhookStories(world: World): void {
  const receivers: Listener[] = [];
  afterEach(() => receivers.splice(0).forEach((receiver) => receiver.stop()));

  async function listen(): Promise<Listener> {
    const receiver = await Listener.start();
    receivers.push(receiver);
    return receiver;
  }

  async function hook({ admin, repository }: Fleet, events?: WebhookEvent[]) {
    const receiver = await listen();
    const url = `${receiver.url}/private-path`;
    const { id, secret } = dataOf(await admin.call('admin.webhooks.add', { repository, url, events }));
    const verified = () =>
      receiver.heard.map(
        ({ body, headers }) => new Webhook(secret).verify(body, headers) as { type: string; data: object },
      );
    const deliveries = async () =>
      dataOf(await admin.call('admin.webhooks.deliveries', { repository, webhook: id })).deliveries;
    const hears = (type: WebhookEvent) => until(() => verified().find((each) => each.type === type)?.data);
    return { id, secret, receiver, verified, deliveries, hears };
  }

  const makeDue = (webhook: string) =>
    world.query('UPDATE landing.deliveries SET due_at = now() WHERE webhook = $1', [webhook]);

  test('tells once of each red tip, and then of the recovery', async () => {
    const fleet = await world.fleet();
    const { repository } = fleet;
    const { hears, verified } = await hook(fleet, ['trunk.red', 'trunk.green']);
    const [innocent] = await fleet.prove(adds('a'));
    const commit = await fleet.upstream.push(broken('oops').files);
    await fleet.submit(innocent);

    expect(await hears('trunk.red')).toEqual({ repository, commit, job: 'test', run: expect.any(Number) });
    await until(async () => (await metricsOf(fleet)).trunk_red === 1);
    await fleet.clone.git.run(['fetch', '--quiet']);
    const fix = await fleet.commit(writes('fix', { 'oops.forbids': null }), commit);
    await fleet.agent.prove(fix);
    dataOf(await fleet.agent.accept(fix));

    await hears('trunk.green');
    await until(async () => (await metricsOf(fleet)).trunk_red === 0);
    expect(verified().map(({ type }) => type)).toEqual(['trunk.red', 'trunk.green']);
  });

  test('retries under the same id, through a crash and for a day, while a receiver that hangs holds up nobody', async () => {
    const fleet = await world.fleet();
    const [hanging, failing, elsewhere] = [await hook(fleet), await hook(fleet), await listen()];
    const hopeless = await hook(fleet);
    hopeless.receiver.answer = (reply) => reply.destroy();
    hanging.receiver.answer = () => undefined;
    failing.receiver.answer = (reply) =>
      reply.writeHead(307, 'Its own words', { location: elsewhere.url }).end('Its own words');

    await fleet.land(adds('a'));
    await hanging.hears('submission.landed');
    const failed = await until(async () => (await failing.deliveries()).find(({ error }) => error));
    expect(failed).toMatchObject({ state: 'pending', error: 'HTTP 307' });
    expect(await hanging.deliveries()).toMatchObject([{ state: 'pending', attempts: 1 }]);
    await until(async () => (await metricsOf(fleet))['webhook_attempts_total{outcome=failed}']);

    await until(async () => (await hopeless.deliveries())[0]?.error);
    await world.query(`UPDATE landing.deliveries SET at = now() - interval '25 hours' WHERE webhook = $1`, [
      hopeless.id,
    ]);
    await world.deployment.kill('landing');
    if (world.mode === 'cluster') await until(async () => (await metricsOf(fleet)).landing_up === 0);
    for (const { receiver } of [hanging, failing]) receiver.answer = (reply) => reply.writeHead(204).end();
    await world.deployment.restart();
    for (const { id, receiver, deliveries } of [hanging, failing]) {
      await makeDue(id);
      const delivered = await until(async () => (await deliveries()).find(({ state }) => state === 'delivered'));
      expect(receiver.heard.length).toBeGreaterThan(1);
      expect(new Set(receiver.heard.map(({ headers }) => headers['webhook-id']))).toEqual(new Set([delivered.id]));
    }
    await until(async () => (await metricsOf(fleet)).webhook_deliveries_abandoned_total === 1);
    expect(await hopeless.deliveries()).toMatchObject([{ state: 'failed', error: 'ECONNRESET' }]);
    expect(elsewhere.heard).toEqual([]);
    expect(await everythingKept(world)).not.toContain('Its own words');
  });

  if (world.mode !== 'embedded') return;

  test('tells of an approval, a variance and a landing, each once and signed', async () => {
    const fleet = await world.fleet({ ...watchingPlan, acceptance: 'pre_authorized = ["PLAN.md", "b.txt"]' });
    const { repository } = fleet;
    const [all, landings] = [await hook(fleet), await hook(fleet, ['submission.landed'])];
    const [ungranted] = await fleet.prove(adds('a'));
    const unmet = await fleet.commit(editsRow('b', 3));
    await unmet.prove(...UNMET);
    const submitted = await ungranted.head();

    await fleet.submit(ungranted, unmet);
    expect(await all.hears('submission.awaiting_approval')).toEqual({ repository, effort: 'a', submitted });
    expect(await all.hears('submission.awaiting_variance')).toMatchObject({ effort: 'b' });
    await until(async () => (await metricsOf(fleet))['decisions_waiting{kind=variance}'] === 1);
    expect(await metricsOf(fleet)).toMatchObject({ 'decisions_waiting{kind=approval}': 1, line_length: 0 });
    dataOf(await fleet.admin.call('approve', { repository, approvals: [{ effort: 'a', commit: submitted }] }));

    const landed = await landings.hears('submission.landed');
    expect(landed).toEqual({ repository, effort: 'a', submitted, commit: await fleet.upstream.head() });
    await all.hears('submission.landed');
    expect([all.verified().length, landings.verified().length]).toEqual([3, 1]);
    const kept = await everythingKept(world);
    for (const secret of [all.secret.slice('whsec_'.length), 'private-path']) expect(kept).not.toContain(secret);
  });

  test('are managed from the command line, and only an admin of every repository chooses an address', async () => {
    const fleet = await world.fleet();
    const { repository } = fleet;
    const receiver = await listen();
    const token = await fleet.token('admin');
    const [whole, scoped] = [
      fleet.cli.with({ LANDFALL_TOKEN: world.deployment.adminToken }),
      fleet.cli.with({ LANDFALL_TOKEN: token }),
    ];
    const add = (client: Client, url: string) => client.call('admin.webhooks.add', { repository, url });
    expect(await add(new Client({ url: world.deployment.url, token }), receiver.url)).toBeRefused('forbidden');
    for (const url of ['ftp://127.0.0.1/', 'nowhere'])
      expect(await add(fleet.admin, url)).toBeRefused('invalid_arguments');

    const { id } = await whole.must<{ id: string }>('admin', 'webhook', 'add', receiver.url, '--event', 'trunk.red');
    await scoped.must('admin', 'webhook', 'test', id);
    receiver.answer = (reply) => reply.writeHead(500).end();
    expect(await scoped.run('admin', 'webhook', 'test', id)).toBeRefused('rejected');

    expect(await scoped.must('admin', 'webhook', 'list')).toMatchObject({
      webhooks: [{ id, events: ['trunk.red'], pending: 0, error: 'HTTP 500' }],
    });
    expect(await scoped.must('admin', 'webhook', 'deliveries', id, '--offset', '1')).toMatchObject({
      deliveries: [{ type: 'webhook.test', state: 'delivered' }],
      total: 2,
    });
    await scoped.must('admin', 'webhook', 'remove', id);
    expect(await fleet.admin.call('admin.webhooks.test', { repository, webhook: id })).toBeRefused('not_found');
  });
}
