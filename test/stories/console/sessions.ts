import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { Client } from '@landfall/client';
import { CONSOLE_KEY_HEADER, objectPath, uploadKey } from '@landfall/contracts';
import { dataOf, Session, type World } from '../../harness/story';

export function sessionStories(world: World): void {
  const open = (secret: string, origin?: string) => Session.open(world.deployment.url, secret, origin);
  const linkFor = async (token: string) =>
    dataOf(await new Client({ url: world.deployment.url, token }).call('console.link', {})).code;
  const admin = () => new Client({ url: world.deployment.url, token: world.deployment.adminToken });
  const issue = async (role: 'owner' | 'runner') =>
    dataOf(await admin().call('admin.tokens.create', { role, name: randomUUID() }));

  test('a link opens one session, with the role and the scope of the token that asked for it', async () => {
    const fleet = await world.fleet();
    const { repository } = fleet;
    const { url } = await fleet.cli.must<{ url: string }>('console');
    const [page, code = ''] = url.split('?code=');
    expect(page).toBe(`${world.deployment.url}/console/#/${repository}`);
    expect(await new Client({ url: world.deployment.url, token: code }).call('whoami', {})).toBeRefused(
      'unauthenticated',
    );

    const tries = await Promise.allSettled([open(code), open(code), open(code)]);

    const [session, ...others] = tries.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : [])) as [
      Session,
    ];
    expect(others).toEqual([]);
    expect(await session.call('line', { repository })).toSucceed();
    expect(await session.call('line', { repository: 'another' })).toBeRefused('forbidden');
    expect(await session.call('line.pause', { repository })).toBeRefused('forbidden');
    const upload = await session.fetch(objectPath(uploadKey(repository, randomUUID())), {
      method: 'PUT',
      body: 'pack',
    });
    expect(upload.status).toBe(403);
  });

  test('a session is a guarded cookie and a key, of which the server keeps only hashes', async () => {
    const { token } = await issue('owner');
    const code = await linkFor(token);
    const [session, overHttps] = await Promise.all([open(token), open(token, 'https://landfall.example')]);

    const { port } = new URL(world.deployment.url);
    expect(session.setCookie).toMatch(
      new RegExp(`^landfall-session-${port}=[\\w-]{43}; Path=/; Max-Age=43200; HttpOnly; SameSite=Strict$`),
    );
    expect(overHttps.setCookie).toMatch(/; Secure$/);
    const stored = await world.query(
      'SELECT s::text FROM gateway.console_sessions s UNION ALL SELECT l::text FROM gateway.console_links l',
    );
    expect(stored.length).toBeGreaterThanOrEqual(3);
    for (const secret of [session.cookie.split('=')[1], session.key, code])
      expect(JSON.stringify(stored)).not.toContain(secret);

    const halves: Record<string, string>[] = [
      { cookie: session.cookie },
      { [CONSOLE_KEY_HEADER]: session.key },
      { cookie: session.cookie, [CONSOLE_KEY_HEADER]: overHttps.key },
    ];
    for (const headers of halves) expect(await session.call('whoami', {}, { headers })).toBeRefused('unauthenticated');
    await expect(open((await issue('runner')).token)).rejects.toThrow('forbidden');
  });

  test('a session ends when it signs out or expires, and with its token, and can make nothing that outlasts it', async () => {
    const [leaving, lapsing, revoked] = await Promise.all([issue('owner'), issue('owner'), issue('owner')]);
    const sessions = await Promise.all([leaving, lapsing, revoked].map(({ token }) => open(token)));
    const codes = await Promise.all([lapsing, revoked].map(({ token }) => linkFor(token)));
    for (const session of sessions) expect(await session.call('whoami')).toSucceed();

    await sessions[0]?.fetch('/console/session', { method: 'DELETE' });
    for (const table of ['console_sessions', 'console_links']) {
      await world.query(`UPDATE gateway.${table} SET expires_at = now() - interval '1 s' WHERE token_id = $1`, [
        lapsing.id,
      ]);
    }
    dataOf(await admin().call('admin.tokens.revoke', { id: revoked.id }));

    for (const session of sessions) expect(await session.call('whoami')).toBeRefused('unauthenticated');
    for (const code of codes) await expect(open(code)).rejects.toThrow('unauthenticated');
    const ofAdmin = await open(world.deployment.adminToken);
    expect(await ofAdmin.call('admin.runners')).toSucceed();
    expect(await ofAdmin.call('console.link')).toBeRefused('forbidden');
    expect(await ofAdmin.call('admin.tokens.create', { role: 'admin', name: 'heir' })).toBeRefused('forbidden');
  });

  test('serves its page to anyone, under a policy that allows no inline code and no framing, and no other file', async () => {
    const page = await fetch(world.deployment.url);

    expect([page.url, page.status]).toEqual([`${world.deployment.url}/console/`, 200]);
    const policy = page.headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'/);
    expect((await fetch(`${page.url}..%2Fgateway.js`)).status).toBe(404);
  });
}
