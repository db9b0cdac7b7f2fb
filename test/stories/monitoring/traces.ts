import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { headers } from '@nats-io/transport-node';
import {
  adds,
  dataOf,
  editsRow,
  type Effort,
  type Fleet,
  NatsAgent,
  until,
  watchingPlan,
  type World,
} from '../../harness/story';
import type { Listener } from './listener';

interface Span {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  links: { traceId: string }[];
}

interface Export {
  resourceSpans: {
    resource: { attributes: { key: string; value: { stringValue: string } }[] };
    scopeSpans: { spans: Span[] }[];
  }[];
}

const CALLER = 'c'.repeat(16);

async function acceptTraced(
  { api, repository, deployment }: Fleet,
  effort: Effort,
  { flags = '01', overNats = false } = {},
): Promise<string> {
  const trace = randomBytes(16).toString('hex');
  const input = { repository, effort: effort.name, commit: await effort.head(), message: 'Private words', wait_ms: 0 };
  const traceparent = `00-${trace}-${CALLER}-${flags}`;
  if (overNats) {
    const [agent, sent] = [await NatsAgent.connect(deployment, api.login.token), headers()];
    sent.set('traceparent', traceparent);
    await agent.call('accept', input, { headers: sent }).finally(() => agent.connection.close());
  } else await api.call('accept', input, { traceparent });
  return trace;
}

export function traceStories(world: World, collector: Listener): void {
  const spansOf = (trace: string) =>
    collector.heard
      .flatMap(({ body }) => (JSON.parse(body.toString()) as Export).resourceSpans)
      .flatMap(({ resource, scopeSpans }) => {
        const service = resource.attributes.find(({ key }) => key === 'service.name')?.value.stringValue;
        return scopeSpans.flatMap(({ spans }) => spans.map((span) => ({ ...span, service })));
      })
      .filter(({ traceId }) => traceId === trace);
  const spanIn = (trace: string, name: string) => until(() => spansOf(trace).find((span) => span.name === name));

  test('follows a landing from accept through every service, and links the gate that a batch shares', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [blocker, unsampled, first, last] = await fleet.prove(
      adds('z'),
      adds('u'),
      adds('private-name'),
      editsRow('b', 1),
    );
    await fleet.upstream.push(adds('outside').files);
    fleet.stage.hold();
    await fleet.submit(blocker);
    await fleet.stage.begins('z');
    const traces = [
      await acceptTraced(fleet, unsampled, { flags: '00' }),
      await acceptTraced(fleet, first, { overNats: world.mode === 'cluster' }),
      await acceptTraced(fleet, last),
    ];
    const [untraced = '', ahead = '', whole = ''] = traces;
    await fleet.waitsOn(last, /gates ahead/);
    fleet.stage.release();
    dataOf(await fleet.agent.accept(last));

    const services = {
      accept: 'gateway',
      'handle accept': 'landing',
      'handle judgment.fire': 'judgment',
      job: 'gate-runner',
      'handle runner.finish': 'landing',
      push: 'landing',
      line: 'landing',
    };
    for (const [name, service] of Object.entries(services)) {
      expect((await spanIn(whole, name)).service).toBe(`landfall-${world.mode === 'embedded' ? 'embedded' : service}`);
    }
    await until(() => {
      const known = [CALLER, ...spansOf(whole).map(({ spanId }) => spanId)];
      return spansOf(whole).every(({ parentSpanId = '' }) => known.includes(parentSpanId));
    });
    for (const shared of ['job', 'push'])
      expect((await spanIn(whole, shared)).links).toContainEqual(expect.objectContaining({ traceId: ahead }));
    expect((await spanIn(ahead, 'line')).links).toMatchObject([{ traceId: whole }]);
    expect(spansOf(untraced)).toEqual([]);

    const sent = collector.heard.map(({ body }) => body.toString()).join();
    expect(sent).toContain('deployment.environment.name');
    for (const text of [fleet.api.login.token, 'private-name', 'Private words', 'PLAN.md', 'runner.claim']) {
      expect(sent).not.toContain(text);
    }
  });
}
