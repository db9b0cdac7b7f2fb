import { isDeepStrictEqual } from 'node:util';
import { expect, test } from '@jest/globals';
import { type OperationName, operationPath, operations, type Role } from '@landfall/contracts';
import { dataOf, type World } from '../../harness/story';
import { EVERYONE, needsAllRepositories, whoMay } from './expected';
import { furnish, inputsFor, type Target } from './inputs';

interface Trial {
  name: OperationName;
  role: Role;
  token: 'scoped' | 'unscoped';
  aim: 'its own' | 'another' | 'none';
  body: object;
  allowed: boolean;
}

/** Nothing can be tried on a repository once it is removed. */
const LAST: OperationName = 'admin.repositories.remove';
const NAMES = [...(Object.keys(operations) as OperationName[]).filter((name) => name !== LAST), LAST];

function trialsOf(name: OperationName, own: Target, other: Target): Trial[] {
  const [inside, outside] = [inputsFor(name, own), inputsFor(name, other)];
  const aimed = !isDeepStrictEqual(inside, outside);
  const serverWide = needsAllRepositories(name, aimed);
  const unaimed = inside
    .map((body) => ({ ...body, repository: undefined }))
    .filter((body) => operations[name].input.safeParse(body).success);
  return EVERYONE.flatMap((role) => {
    const may = whoMay(name).includes(role);
    const tried = (bodies: object[], token: Trial['token'], aim: Trial['aim'], allowed: boolean): Trial[] =>
      bodies.map((body) => ({ name, role, token, aim, body, allowed }));
    return [
      ...tried(inside, 'scoped', 'its own', may && !serverWide),
      ...tried(aimed ? outside : [], 'scoped', 'another', false),
      ...tried(aimed && 'repository' in operations[name].input.shape ? unaimed : [], 'scoped', 'none', may),
      ...tried(serverWide ? inside : [], 'unscoped', 'none', may),
    ];
  });
}

export function roleStories(world: World): void {
  const send = (path: string, method: string, token?: string, body?: object) =>
    fetch(world.deployment.url + path, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: body && JSON.stringify(body),
    });

  test('answers 401 on every route without a token that it knows', async () => {
    const routes = [
      ...NAMES.flatMap((name) => ['GET', 'POST'].map((method) => [operationPath(name), method] as const)),
      ...['GET', 'PUT'].map((method) => ['/v1/objects/logs/a/b', method] as const),
      ...['/v1/events/stream', '/v1/unknown'].map((path) => [path, 'GET'] as const),
    ];
    for (const [path, method] of routes) {
      for (const reply of await Promise.all([send(path, method), send(path, method, 'guess')])) {
        expect([path, reply.status, await reply.json()]).toMatchObject([
          path,
          401,
          { error: { code: 'unauthenticated' } },
        ]);
      }
    }
  });

  // Admission is the same code in both modes, and one process has every service.
  if (world.mode !== 'embedded') return;

  test('admits every role to exactly its own operations, and only in its own repository', async () => {
    const [own, other] = await Promise.all([furnish(world), furnish(world)]);
    // They all have the name that holds the effort and the job, so that only role and scope can refuse them.
    const tokens = new Map<string, string>();
    for (const role of EVERYONE) {
      const unscoped = await own.fleet.admin.call('admin.tokens.create', { role, name: 'agent' });
      tokens
        .set(`scoped ${role}`, await own.fleet.token(role, 'agent'))
        .set(`unscoped ${role}`, dataOf(unscoped).token);
    }
    const faultsOf = async ({ name, role, token, aim, body, allowed }: Trial): Promise<string[]> => {
      const reply = await send(operationPath(name), 'POST', tokens.get(`${token} ${role}`), body);
      const [{ status }, text] = [reply, await reply.text()];
      const leaks = allowed && token === 'scoped' && text.includes(other.repository);
      const right = allowed ? ![401, 403, 429, 503].includes(status) && !leaks : status === 403;
      return right ? [] : [`${name}, by a ${token} ${role}, aimed at ${aim}: ${status} ${text.slice(0, 200)}`];
    };

    // What must be refused goes first, while everything that it names is still there.
    const trials = NAMES.map((name) => trialsOf(name, own, other));
    const faults: string[] = [];
    for (const allowed of [false, true]) {
      for (const ofOne of trials) {
        faults.push(...(await Promise.all(ofOne.filter((trial) => trial.allowed === allowed).map(faultsOf))).flat());
      }
    }
    expect(faults).toEqual([]);

    const audited = await world.query(
      `SELECT DISTINCT operation FROM gateway.audit WHERE actor = 'agent' AND role = 'admin'`,
    );
    const changes = NAMES.filter(
      (name) => !whoMay(name).includes('agent') && whoMay(name).includes('admin') && operations[name].effect !== 'read',
    );
    expect(audited).toEqual(expect.arrayContaining(changes.map((operation) => ({ operation }))));
  });
}
