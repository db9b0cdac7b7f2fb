import { expect, test } from '@jest/globals';
import { withoutCredentials } from '@landfall/contracts';
import { identityOf } from './upstream-address';

test('knows one upstream under each way of writing it', () => {
  const spellings = [
    'https://example.com/team/app',
    'https://user:p%40ss@Example.com/team/app.git/',
    'git@example.com:team/app.git',
    'ssh://git@example.com/team/app',
  ];

  expect(new Set(spellings.map(identityOf))).toEqual(new Set(['example.com/team/app']));
  expect(identityOf('file:///srv/my%20app/')).toBe(identityOf('/srv/my app'));
});

test('keeps different upstreams apart', () => {
  expect(identityOf('/srv/app.git')).not.toBe(identityOf('/srv/app'));
  expect(identityOf('http://example.com:3000/app')).not.toBe(identityOf('http://example.com:3001/app'));
});

test.each(['../app', 'app', 'ext::sh -c date'])('has no identity for %s', (address) => {
  expect(identityOf(address)).toBeUndefined();
});

test('takes credentials out of what git says', () => {
  expect(withoutCredentials("fatal: unable to access 'https://bot:s3@cret@example.com/app/'")).toBe(
    "fatal: unable to access 'https://example.com/app/'",
  );
});
