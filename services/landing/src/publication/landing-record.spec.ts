import { expect, test } from '@jest/globals';
import { readLandingRecord } from './landing-record';

const id = (digit: string) => digit.repeat(40);
const pass = {
  job: 'test',
  command: 'true',
  definition: 'd',
  key: 'k',
  environment: 'e',
  run: 1,
  finished_at: '2027-01-01T00:00:00.000Z',
};

/** As the first release stored it. */
const VERSION_1 = {
  version: 1,
  expected: id('a'),
  commit: id('b'),
  authority: { kind: 'grant', patterns: ['**'] },
  gated: { commit: id('c'), tree: id('d'), results: [pass] },
  jobs: [{ job: 'test', state: 'passed', reused: false, run: 1, started_at: null, duration_ms: null }],
};

test('lifts version 1 to a publication with no judgments', () => {
  const { expected, commit, authority, gated, jobs } = VERSION_1;

  expect(readLandingRecord(VERSION_1)).toEqual({
    version: 2,
    expected,
    commit,
    phase: 'publishing',
    publication: { authority, gated, jobs, conclusions: [], variances: [], advice: [] },
  });
});

test('refuses a later version', () => {
  expect(() => readLandingRecord({ ...VERSION_1, version: 99 })).toThrow('later release');
});
