import { expect, it } from '@jest/globals';
import { parseReviewName } from './review-name';

it.each([
  [undefined, {}],
  ['latest', {}],
  ['shop@latest', { repository: 'shop' }],
  ['3f2a9c1', { review: '3f2a9c1' }],
  ['my.shop@3f2a9c1d', { repository: 'my.shop', review: '3f2a9c1d' }],
])('reads %s', (text, name) => {
  expect(parseReviewName(text)).toEqual({ ok: true, data: name, next: [] });
});

it.each(['', 'shop', 'shop@', '@latest', '3f2a9c', './3f2a9c1', '../shop@latest'])('refuses %j', (text) => {
  expect(parseReviewName(text)).toMatchObject({ error: { code: 'invalid_arguments' } });
});
