import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import type { LandfallEvent } from '@landfall/contracts';
import pg from 'pg';
import { adds, dataOf, type Fleet, inEveryMode } from '../harness/story';

async function openStream({ deployment, repository, api }: Fleet, query: string, headers: object = {}) {
  const reply = await fetch(`${deployment.url}/v1/events/stream?repository=${repository}${query}`, {
    headers: { authorization: `Bearer ${api.login.token}`, ...headers },
  });
  expect(reply.headers.get('content-type')).toBe('text/event-stream');
  return async (lastKind: string) => {
    const input = Readable.fromWeb(reply.body as never);
    const events: LandfallEvent[] = [];
    for await (const line of createInterface({ input })) {
      if (line.startsWith('data: ')) events.push(JSON.parse(line.slice('data: '.length)) as LandfallEvent);
      if (events.at(-1)?.kind === lastKind) break;
    }
    input.destroy();
    return events.map(({ number, kind }) => `${number} ${kind}`);
  };
}

inEveryMode('events', { usually: ['cluster'] }, (world) => {
  test('stream from now, from a number, or from where a dropped stream left off', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a'));
    const fromNow = await openStream(fleet, '');

    await fleet.submit(effort);

    expect(await fromNow('landed')).toEqual(['2 submitted', '3 landed']);
    expect(await (await openStream(fleet, '&after=0'))('landed')).toEqual(['1 proven', '2 submitted', '3 landed']);
    expect(await (await openStream(fleet, '&after=0', { 'last-event-id': '2' }))('landed')).toEqual(['3 landed']);
  });

  test('are refused to a token for another repository', async () => {
    const [mine, theirs] = await Promise.all([world.fleet(), world.fleet()]);

    const reply = await fetch(`${world.deployment.url}/v1/events/stream?repository=${theirs.repository}`, {
      headers: { authorization: `Bearer ${mine.api.login.token}` },
    });

    expect(await reply.json()).toBeRefused('forbidden');
  });

  test('are not skipped when an earlier one commits after a later one was read', async () => {
    const fleet = await world.fleet();
    const read = async (after: number) =>
      dataOf(await fleet.api.call('events', { repository: fleet.repository, after }));
    const slow = new pg.Client(world.deployment.databaseUrl);
    await slow.connect();
    await slow.query(
      `BEGIN; INSERT INTO landing.events (repository, kind, data) VALUES ('${fleet.repository}', 'flake', '{}')`,
    );
    await fleet.prove(adds('a'));
    const { last } = await read(0);

    await slow.query('COMMIT').finally(() => slow.end());

    expect((await read(last)).events).toMatchObject([{ number: 2, kind: 'flake' }]);
  });
});
