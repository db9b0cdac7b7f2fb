import { expect, it } from '@jest/globals';
import { sampleSet } from './sample-set.fixture';
import { compareSets } from './compare';

it('gives each value with its records, as the reconciliation left them', async () => {
  const other = await sampleSet(({ members }) => {
    members.profile.values = [
      { axis: 'access', value: 'undetermined', text: 'Unclear.', cites: ['REC-3', 'LIM-1'] },
      { axis: 'storage', value: 'database', text: 'A table.', cites: ['ARC-1'] },
    ];
    members['profile-verification'].limits.push({ id: 'PLIM-1', text: 'One record is thin ground.', records: [] });
  });

  const { axes, reviews, notices } = compareSets([await sampleSet(), other]);

  expect(axes.map(({ axis, differs, values }) => [axis, differs, ...values.map((each) => each?.value)])).toEqual([
    ['storage', true, 'files', 'database'],
    ['access', false, 'users', 'undetermined'],
  ]);
  expect(axes[0]?.values[0]?.cites).toMatchObject([
    { id: 'DAT-1', status: 'wired', marks: [{ kind: 'qualified', by: 'REC-2' }], current: [] },
    { id: 'ARC-2', marks: [{ kind: 'superseded', by: 'REC-1' }], current: ['DAT-1'] },
  ]);
  expect(axes[1]?.values[1]?.cites.map(({ title }) => title)).toEqual([
    'They differ on how far a user is trusted.',
    'A proxy might limit the rate.',
  ]);
  expect(reviews.map(({ limits }) => limits)).toEqual([[], ['One record is thin ground.']]);
  expect(notices).toEqual([]);
});

it('lines up axes of different methods only where they ask the same question', async () => {
  const other = await sampleSet(({ identity: { method } }) => {
    method.digest = 'another';
    for (const axis of method.axes) if (axis.id === 'storage') axis.question = 'Where do its memories rest?';
  });

  const { axes, notices } = compareSets([await sampleSet(), other]);

  expect(axes.map(({ axis, values }) => [axis, ...values.map((each) => each?.value ?? null)])).toEqual([
    ['storage', 'files', null],
    ['access', 'users', 'users'],
    ['storage', null, 'files'],
  ]);
  expect(notices).toEqual([expect.stringContaining('different methods')]);
});
