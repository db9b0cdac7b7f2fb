import { expect, test } from '@jest/globals';
import { type Actor, type OperationName, operations, type Role } from '@landfall/contracts';
import { attemptOf, declaredIn, isAudited } from './attempt';

const actor = (role: Role): Actor => ({ name: 'n', role, repositories: null });
const RECEIPT = 'f'.repeat(20);

test.each<[OperationName, object, string]>([
  ['admin.secrets.set', { name: 'KEY', secret: 'hunter2' }, 'hunter2'],
  ['admin.secrets.set', { name: 'KEY', value: 'hunter2' }, 'hunter2'],
  ['admin.secrets.set', { name: 'KEY=hunter2', repository: 'shop' }, 'hunter2'],
  ['admin.repositories.add', { upstream: 'HTTPS://bot:hunter2@example.com/shop' }, 'hunter2'],
  ['admin.repositories.update', { credentials: { kind: 'https', user: 'hunter2', token: 'x' } }, 'hunter2'],
  ['approve', { approvals: [{ effort: 'a', commit: 'abcdef0', composition: RECEIPT }] }, RECEIPT],
])('keeps no secret of %s %j', (name, body, secret) => {
  const { input } = attemptOf(operations[name], actor('admin'), declaredIn(operations[name], body));

  expect(input).not.toEqual({});
  expect(JSON.stringify(input)).not.toContain(secret);
});

test.each<[OperationName, Role, object, boolean, boolean]>([
  ['admin.tokens', 'admin', {}, true, false],
  ['admin.tokens', 'agent', {}, false, true],
  ['withdraw', 'agent', {}, true, false],
  ['withdraw', 'owner', {}, true, true],
  ['accept', 'agent', { confirmed: false }, true, false],
  ['accept', 'viewer', { confirmed: true }, false, true],
])('%s from the role %s with %j, allowed %s: audited %s', (name, role, body, allowed, audited) => {
  expect(isAudited(operations[name], actor(role), body, allowed)).toBe(audited);
});
