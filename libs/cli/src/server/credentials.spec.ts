import { expect, it } from '@jest/globals';
import { chooseLogin } from './credentials';

const saved = { url: 'https://landfall.example.com', token: 'saved' };

it('never gives the saved token to another server', () => {
  expect(chooseLogin({ LANDFALL_URL: 'https://other.example.com' }, saved)).toMatchObject({
    error: { code: 'unauthenticated' },
  });
});

it('knows its own server under another spelling', () => {
  expect(chooseLogin({ LANDFALL_URL: 'https://LANDFALL.example.com:443/' }, saved)).toMatchObject({ data: saved });
});

it('lets the environment override the token alone', () => {
  expect(chooseLogin({ LANDFALL_TOKEN: 'mine\n' }, saved)).toMatchObject({ data: { url: saved.url, token: 'mine' } });
});

it('refuses an address that is not an HTTP URL', () => {
  expect(chooseLogin({ LANDFALL_URL: 'localhost:7420' }, saved)).toMatchObject({
    error: { code: 'invalid_arguments' },
  });
});
