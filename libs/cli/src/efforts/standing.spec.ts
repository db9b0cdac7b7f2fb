import { expect, it } from '@jest/globals';
import type { SubmissionState } from '@landfall/contracts';
import { type Facts, routeFor } from './standing';

const proven: Facts = { commit: 'head', clean: true, proven: true, ahead: 1, behind: 3, gate: null, submission: null };
const submitted = (state: SubmissionState, code: string | null = null, commit = 'head'): Partial<Facts> => ({
  submission: { commit, state, code, summary: '', landed_as: null, copy: null },
});

it.each<[string, Partial<Facts>, string]>([
  ['proven work behind the trunk', {}, 'accept'],
  ['unproven work behind a trunk that the clone has not seen', { proven: false, behind: null }, 'update'],
  ['dirty work level with the trunk', { clean: false, behind: 0 }, 'done'],
  ['an effort with no commit of its own', { proven: false, ahead: 0 }, 'none'],
  ['work in the line', submitted('queued'), 'none'],
  ['work that awaits a judgment, even if dirty', { ...submitted('awaiting_judgment'), clean: false }, 'accept'],
  ['work whose composition went stale', submitted('stale'), 'accept'],
  ['new work after a landing', submitted('landed', null, 'earlier'), 'accept'],
  ['work that does not combine', submitted('returned', 'conflict'), 'update'],
  ['work that only lost a race', submitted('returned', 'trunk_contended'), 'accept'],
])('routes %s', (_what, facts, route) => {
  expect(routeFor({ ...proven, ...facts })).toBe(route);
});
