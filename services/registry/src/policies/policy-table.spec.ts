import { expect, it } from '@jest/globals';
import { policies, type Policy } from '@landfall/contracts';
import { PolicyTable } from './policy-table';

it('loads the policies that Landfall ships', () => {
  expect(new PolicyTable(policies).of('test')).toMatchObject({ data: { boundary: 'exclusive' } });
});

it.each(['scripts', 'queue', 'status', 'shell', 'desk shell', 'desk edit', 'desk agent', 'desk show'] as const)(
  'rejects a boundary on %s, which changes nothing of Landfall’s',
  (verb) => {
    const planted = { ...policies, [verb]: { ...policies[verb], boundary: 'exclusive' as const } };

    expect(() => new PolicyTable(planted)).toThrow(`"${verb}" only runs project code, reads or is a session`);
  },
);

it.each<[string, Partial<Policy>]>([
  ['only runs project code', { effects: ['project-code'] }],
  ['must declare the state that its captures bind to', { binds: [] }],
  ['binds its captures to a lease that it never takes', { boundary: 'none' }],
  ['is open-ended', { effects: ['session', 'captures'] }],
  ['declares no effect', { effects: [] }],
  ['names a request to guard', { boundary: 'none', binds: ['head'], request: 'done' }],
])('makes no exception for a test that %s', (fault, change) => {
  expect(() => new PolicyTable({ ...policies, test: { ...policies.test, ...change } })).toThrow(`"test" ${fault}`);
});
