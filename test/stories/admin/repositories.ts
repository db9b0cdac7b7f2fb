import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Client } from '@landfall/client';
import { adds, dataOf, type Fleet, GitHost, until, type World } from '../../harness/story';
import { everythingKept } from './traces';

const login = (token: string) => ({ kind: 'https', user: GitHost.USER, token }) as const;

async function behindAToken(fleet: Fleet): Promise<GitHost> {
  const host = await GitHost.serve(fleet.upstream, randomUUID());
  const input = { repository: fleet.repository, upstream: host.url, credentials: login(host.token) };
  dataOf(await fleet.admin.call('admin.repositories.update', input));
  return host;
}

export function repositoryStories(world: World): void {
  test('lands with stored credentials, follows a rotation with no restart, and shows them nowhere', async () => {
    const fleet = await world.fleet({ gate: (stage) => stage.job('test', 'env') });
    const { repository } = fleet;
    const [before, after] = await fleet.prove(adds('a'), adds('b'));
    const host = await behindAToken(fleet);
    const [old, wrong, rotated] = [host.token, randomUUID(), randomUUID()];
    expect(await fleet.agent.accept(before)).toSucceed();

    host.token = rotated;
    await fleet.submit(after);
    const stuck = await until(async () =>
      (await fleet.line()).notices.find((notice) => notice.includes('Authentication failed')),
    );
    const refused = await fleet.admin.call('admin.repositories.update', { repository, credentials: login(wrong) });
    const admin = fleet.cli.with({ LANDFALL_TOKEN: world.deployment.adminToken }).fed(`\uFEFF${rotated}\r\n`);
    const stored = await admin.run('admin', 'repo', 'credentials', repository, '--user', GitHost.USER);

    expect(refused).toBeRefused('unavailable', 'No access for bot:***');
    expect(stored).toMatchObject({ ok: true, data: { credentials: 'stored', upstream: host.url } });
    await fleet.lands(after);
    expect(host.processes).toContain('git-remote-http');
    const seen = JSON.stringify([stuck, refused, stored]) + host.processes + (await everythingKept(world));
    for (const token of [old, wrong, rotated]) expect(seen).not.toContain(token);
  });

  test('encrypts a token given in an address, and sends it to no other host', async () => {
    const fleet = await world.fleet();
    const token = randomUUID();
    const [host, other] = [await GitHost.serve(fleet.upstream, token), await GitHost.serve(fleet.upstream, token)];
    const upstream = host.url.replace('//', `//${GitHost.USER}:${token}@`);
    const { name: repository } = dataOf(await fleet.admin.call('admin.repositories.add', { name: 'hosted', upstream }));
    expect(await everythingKept(world)).not.toContain(token);

    host.movedTo = other;
    expect(await fleet.admin.call('trunk', { repository })).toBeRefused('unavailable');
    expect(await fleet.admin.call('admin.repositories.update', { repository, upstream: other.url })).toBeRefused(
      'unavailable',
    );
    expect(other.offered).toEqual([]);

    const cleared = await fleet.admin.call('admin.repositories.update', { repository, credentials: null });
    expect(cleared).toMatchObject({ data: { credentials: 'account', credentials_set_at: null } });
  });

  test('moves a repository only with its history and an empty line, and removes it keeping its name', async () => {
    const [fleet, stranger] = await Promise.all([world.fleet(), world.fleet({ files: { other: 'history' } })]);
    const { repository, admin } = fleet;
    const [effort] = await fleet.prove(adds('a'));
    const [copy, unrelated] = [join(fleet.directory, 'copy.git'), stranger.clone.path];
    await fleet.upstream.git.run(['clone', '--quiet', '--bare', '.', copy]);
    const moveTo = (upstream: string, by: Pick<Client, 'call'> = admin) =>
      by.call('admin.repositories.update', { repository, upstream });
    const remove = () => admin.call('admin.repositories.remove', { repository });
    dataOf(await admin.call('admin.secrets.set', { repository, name: 'KEY', secret: 'a value' }));
    dataOf(await admin.call('line.pause', { repository }));
    await fleet.submit(effort);

    expect(
      await moveTo(copy, new Client({ url: world.deployment.url, token: await fleet.token('admin') })),
    ).toBeRefused('forbidden');
    expect(await moveTo(stranger.upstream.path)).toBeRefused('invalid_arguments', stranger.repository);
    expect(await moveTo(unrelated)).toBeRefused('invalid_arguments', 'does not hold');
    expect(await moveTo(copy)).toBeRefused('invalid_arguments', 'must be empty');
    expect(await remove()).toBeRefused('invalid_arguments', '1 submission in its line');

    dataOf(await fleet.api.call('withdraw', { repository, effort: 'a' }));
    expect(await moveTo(copy)).toSucceed();
    expect(await remove()).toMatchObject({ data: { efforts_closed: 1, secrets_deleted: 1 } });
    expect(await fleet.api.call('line', { repository })).toBeRefused('not_found');
    expect(await fleet.agent.accept(effort)).toBeRefused('not_proven');
    const add = async (upstream: string) =>
      dataOf(await admin.call('admin.repositories.add', { name: repository, upstream }));
    expect(await add(unrelated)).toMatchObject({ name: `${repository}-2` });
    expect(await add(copy)).toMatchObject({ name: repository, created: true });
    expect(dataOf(await admin.call('admin.secrets', { repository })).secrets).toEqual([]);
  });
}
