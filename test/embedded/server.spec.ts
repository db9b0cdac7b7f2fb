import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Client } from '@landfall/client';
import { identityOf } from '@landfall/embedded';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import pWaitFor from 'p-wait-for';
import { answers } from '../harness/servers';
import { InstalledServer } from './installed-server';

const users =
  process.getuid?.() === 0
    ? [
        { who: 'root', account: {} },
        { who: 'daemon', account: { uid: 1, gid: 1 } },
      ]
    : [{ who: 'this user', account: {} }];

const modeOf = (path: string) => statSync(path).mode & 0o7777;
const gone = (pid: number) => pWaitFor(() => identityOf(pid) === undefined, { timeout: 20_000 });

describe.each(users)('the embedded server, run by $who', ({ account }) => {
  let installed: InstalledServer;
  beforeAll(() => void (installed = new InstalledServer(account)));
  afterEach(() => installed.stopAll());
  afterAll(() => installed.remove());

  const admin = (url: string) => new Client({ url, token: readFileSync(installed.layout.adminToken, 'utf8').trim() });

  it('announces itself, keeps its state private, and stops in order on Ctrl-C', async () => {
    const server = installed.start();
    const { url, pid } = await server.ready();
    const { announcement, adminToken } = installed.layout;
    expect(JSON.parse(readFileSync(announcement, 'utf8'))).toEqual({ url, pid });
    expect(await admin(url).call('whoami', {})).toMatchObject({ ok: true, data: { role: 'admin' } });
    expect([installed.folder, installed.home, adminToken].map(modeOf)).toEqual([0o700, 0o700, 0o600]);

    const postgres = installed.postgresPid();
    process.kill(-pid, 'SIGINT');
    const { status, log } = await server.ended;
    expect(log).not.toMatch(/"level":"(error|fatal)"/);
    expect(status).toBe(0);
    expect(identityOf(postgres)).toBeUndefined();
    expect(existsSync(announcement)).toBe(false);
  });

  it('refuses a second server on the same home, and leaves the first alone', async () => {
    const first = await installed.start().ready();
    const second = await installed.start().ended;
    expect(second).toEqual({
      status: 1,
      log: expect.stringContaining(`Another Landfall server (process ${first.pid})`),
    });
    expect(await answers(`${first.url}/readyz`)).toBe(true);
    expect(existsSync(installed.layout.announcement)).toBe(true);
  });

  it('takes PostgreSQL with it when it is killed, and comes back with the same state', async () => {
    const killed = installed.start();
    const { url, pid } = await killed.ready();
    const before = admin(url);
    await before.call('admin.tokens.create', { name: 'survivor', role: 'agent' });
    const postgres = installed.postgresPid();
    process.kill(pid, 'SIGKILL');
    await gone(postgres);

    await installed.start({ LANDFALL_PORT: new URL(url).port }).ready();
    expect(await before.call('admin.tokens', {})).toMatchObject({
      data: { tokens: expect.arrayContaining([expect.objectContaining({ name: 'survivor' })]) },
    });
  });

  it('ends when PostgreSQL does', async () => {
    const server = installed.start();
    await server.ready();
    process.kill(installed.postgresPid(), 'SIGKILL');
    expect(await server.ended).toEqual({ status: 1, log: expect.stringContaining('PostgreSQL has ended') });
    expect(existsSync(installed.layout.announcement)).toBe(false);
  });

  it('says that its port is taken, and leaves no PostgreSQL behind', async () => {
    const holder = createServer().listen(0, '127.0.0.1').unref();
    await once(holder, 'listening');
    const { port } = holder.address() as AddressInfo;
    const outcome = await installed.start({ LANDFALL_PORT: String(port) }).ended;
    holder.close();
    expect(outcome).toEqual({ status: 1, log: expect.stringContaining(`Port ${port} is in use`) });
    expect(() => installed.postgresPid()).toThrow('ENOENT');
  });

  it('will not make a shared folder its private home', async () => {
    const shared = join(installed.folder, 'shared');
    mkdirSync(shared);
    chmodSync(shared, 0o1777);
    const outcome = await installed.start({ LANDFALL_HOME: shared }).ended;
    expect(outcome).toEqual({ status: 1, log: expect.stringContaining('is shared with other users') });
    expect(modeOf(shared)).toBe(0o1777);
  });
});
