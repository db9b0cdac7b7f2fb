import { randomUUID } from 'node:crypto';
import { afterEach, expect, test } from '@jest/globals';
import { inboxOf, MESSAGE_BYTES, subjectOf } from '@landfall/contracts';
import { headers } from '@nats-io/transport-node';
import { adds, dataOf, inEveryMode, NatsAgent, until } from '../harness/story';

inEveryMode('an agent on NATS', { only: 'cluster' }, (world) => {
  const agents: NatsAgent[] = [];
  const signIn = async (token: string) => {
    const agent = await NatsAgent.connect(world.deployment, token);
    agents.push(agent);
    return agent;
  };
  const withHeader = (name: string, value: string) => {
    const all = headers();
    all.set(name, value);
    return { headers: all };
  };
  afterEach(() => Promise.all(agents.splice(0).map(({ connection }) => connection.close())));

  test('is let in by its token alone, and is refused as soon as that is revoked', async () => {
    const { admin } = await world.fleet();
    const { token, id } = dataOf(await admin.call('admin.tokens.create', { name: 'brief', role: 'agent' }));
    const agent = await signIn(token);
    expect(await agent.call('whoami', {})).toMatchObject({ ok: true, verb: 'whoami', data: { name: 'brief' } });

    await admin.call('admin.tokens.revoke', { id });

    expect(await agent.call('whoami', {})).toBeRefused('unauthenticated', 'revoked');
    for (const refused of [token, 'a guess', ''])
      await expect(signIn(refused)).rejects.toThrow(/Authorization Violation/i);
  });

  test('passes the same admission as over HTTP, and shares its request ids', async () => {
    const [fleet, other] = await Promise.all([world.fleet(), world.fleet()]);
    const agent = await signIn(fleet.api.login.token);
    const start = { repository: fleet.repository, effort: 'a' };
    const requestId = randomUUID();

    expect(await agent.call('line', { repository: other.repository })).toEqual(
      await fleet.api.call('line', { repository: other.repository }),
    );
    expect(await agent.call('admin.tokens', {})).toBeRefused('forbidden');
    const first = await fleet.api.call('start', start, { requestId });
    expect(await agent.call('start', start, withHeader('Landfall-Request-Id', requestId))).toEqual(first);
    expect(await agent.call('start', start)).toBeRefused('invalid_arguments', 'already');
  });

  test('is told why a malformed or oversized message does nothing', async () => {
    const fleet = await world.fleet();
    const agent = await signIn(fleet.api.login.token);
    const start = JSON.stringify({ repository: fleet.repository, effort: 'a' });

    expect(await agent.send('landfall.api.start', start.slice(1))).toBeRefused('invalid_arguments', 'not JSON');
    expect(await agent.send('landfall.api.start', start + ' '.repeat(MESSAGE_BYTES))).toBeRefused('limit_exceeded');
    expect(await agent.send('landfall.api.boundary.admit', start)).toBeRefused('not_found');
    expect(dataOf(await agent.call('fleet', { repository: fleet.repository })).efforts).toEqual([]);
  });

  test('cannot call an internal subject, or pass for someone else', async () => {
    const fleet = await world.fleet();
    const agent = await signIn(fleet.api.login.token);
    const asAdmin = { actor: { name: 'admin', role: 'admin', repositories: null }, input: { offset: 0, limit: 1 } };

    const internal = agent.send(
      subjectOf('admin.tokens'),
      JSON.stringify({ id: '1', pattern: subjectOf('admin.tokens'), data: asAdmin }),
    );

    await expect(internal).rejects.toThrow(/Permissions Violation for Publish/i);
    const forged = withHeader('Nats-Request-Info', '{"acc":"LANDFALL","user":"landfall"}');
    expect(await agent.call('whoami', {}, forged)).toMatchObject({ data: { name: 'agent', role: 'agent' } });
  });

  test('cannot read another agent’s requests or replies', async () => {
    const fleet = await world.fleet();
    const theirs = await fleet.token('agent', 'other');
    const [agent, other] = [await signIn(fleet.api.login.token), await signIn(theirs)];
    const subjects = [
      '>',
      '_INBOX.>',
      '_INBOX.*.>',
      `${inboxOf(theirs)}.>`,
      '_R_.>',
      'landfall.api.>',
      'landfall.internal.>',
      '$SYS.REQ.USER.AUTH',
    ];
    const heard: string[] = [];

    for (const subject of subjects) {
      agent.connection.subscribe(subject, {
        callback: (error, message) => void heard.push(error?.message ?? message.string()),
      });
    }
    await agent.connection.flush();
    expect(await other.call('whoami', {})).toSucceed();
    await agent.connection.flush();

    await until(() => heard.length >= subjects.length);
    expect(heard).toEqual(subjects.map(() => expect.stringMatching(/Permissions Violation for Subscription/i)));
  });

  test('follows events from a number', async () => {
    const fleet = await world.fleet();
    const agent = await signIn(fleet.api.login.token);
    const [effort] = await fleet.prove(adds('a'));
    const { last } = dataOf(await agent.call('events', { repository: fleet.repository, after: 0 }));

    const next = agent.call('events', { repository: fleet.repository, after: last });
    await fleet.submit(effort);

    expect(dataOf(await next).events[0]).toMatchObject({ number: last + 1, kind: 'submitted', data: { effort: 'a' } });
  });
});
