import 'reflect-metadata';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { MESSAGE_BYTES, type Outcome, type Signals, succeed } from '@landfall/contracts';
import { Controller, Module } from '@nestjs/common';
import pWaitFor from 'p-wait-for';
import { Stopping } from '../platform.module';
import { log, type Running } from '../process';
import { startService } from '../start-service';
import type { Bus } from './bus';
import { Handles, Hears } from './handlers';
import { InProcessBus } from './in-process-bus';
import { Messenger } from './messenger';
import { NatsBus } from './nats-bus';

const buses: [string, Bus][] = [['in one process', new InProcessBus()]];
if (process.env.LANDFALL_TEST_NATS_URL) buses.push(['over NATS', new NatsBus(process.env.LANDFALL_TEST_NATS_URL)]);

log.level = 'silent';

describe.each(buses)('the bus %s', (_, bus) => {
  const heard: string[] = [];
  let answered = 0;

  @Controller()
  class Echo {
    @Handles('landing.ready')
    echo(request: { fail?: true; pad?: number }): Outcome<object> {
      answered++;
      if (request.fail) throw new Error('password=secret');
      return succeed({ request, padding: 'x'.repeat(request.pad ?? 0) });
    }

    @Hears('landing.changed')
    hear({ topics }: Signals['landing.changed']) {
      heard.push(...topics);
    }
  }

  @Module({
    controllers: [Echo],
    providers: [Stopping, { provide: Messenger, useFactory: () => new Messenger(bus.client()) }],
  })
  class Replica {}

  const messenger = new Messenger(bus.client());
  let replicas: Running[];

  beforeAll(async () => {
    replicas = await Promise.all([1, 2].map(() => startService({ module: Replica }, bus)));
    // NATS learns of a subscription a moment after the service has started.
    await pWaitFor(() => {
      messenger.signal('landing.changed', { topics: [`ping ${heard.length}`] });
      return heard.some((topic, index) => heard.indexOf(topic) !== index);
    });
  });

  afterAll(async () => {
    await Promise.all(replicas.map((replica) => replica.stop()));
    await messenger.onApplicationShutdown();
  });

  test('has one replica answer a request, which travels as JSON', async () => {
    const before = answered;

    const reply = await messenger.ask('landing.ready', { when: new Date(0), nothing: undefined });

    expect(reply.data).toStrictEqual({ request: { when: '1970-01-01T00:00:00.000Z' }, padding: '' });
    expect(answered).toBe(before + 1);
  });

  test('has every replica hear a signal', async () => {
    messenger.signal('landing.changed', { topics: ['news'] });

    await pWaitFor(() => heard.filter((topic) => topic === 'news').length >= 2);
    expect(heard.filter((topic) => topic === 'news')).toHaveLength(2);
  });

  test('turns a fault into unavailable, and keeps its cause from the caller', async () => {
    const reply = await messenger.ask('landing.ready', { fail: true });

    expect(reply).toMatchObject({ error: { code: 'unavailable' } });
    expect(JSON.stringify(reply)).not.toContain('secret');
  });

  test('says unavailable when no service listens', async () => {
    expect(await messenger.ask('registry.ready', {})).toMatchObject({ error: { code: 'unavailable' } });
  });

  test('refuses an oversized request or reply', async () => {
    for (const request of [{ large: 'x'.repeat(MESSAGE_BYTES) }, { pad: MESSAGE_BYTES }]) {
      expect(await messenger.ask('landing.ready', request)).toMatchObject({ error: { code: 'limit_exceeded' } });
    }
  });
});
