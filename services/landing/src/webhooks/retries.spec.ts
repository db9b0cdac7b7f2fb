import { expect, test } from '@jest/globals';
import { pauseAfter } from './retries';

test('pauses three times as long after each failure, and never over an hour', () => {
  expect([1, 2, 3, 7, 5000].map((attempts) => pauseAfter(attempts, 0) / 1000)).toEqual([5, 15, 45, 3600, 3600]);
  expect(pauseAfter(1, 1)).toBe(4000);
});
