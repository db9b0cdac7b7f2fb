import { expect, test } from '@jest/globals';
import { configSchema } from '@landfall/contracts';
import { secretsGiven } from './grants';

const config = ({ deploy = {}, build = {}, setup = {} } = {}) =>
  configSchema.parse({
    setup: { run: 'install', ...setup },
    jobs: {
      build: { run: 'build', artifacts: ['dist/**'], ...build },
      deploy: { run: 'deploy', needs: ['build'], secrets: ['KEY'], ...deploy },
    },
  });

test.each([{}, { deploy: { timeout: '1m', inputs: ['src/**'] } }, { deploy: { secrets: ['MORE', 'KEY'] } }])(
  "gives a job the trunk's secrets, and no more, after the change %j",
  (change) => {
    expect(secretsGiven('deploy', config(change), config())).toEqual(['KEY']);
  },
);

test.each([
  { deploy: { run: 'env' } },
  { deploy: { env: { BASH_ENV: 'mine' } } },
  { deploy: { runs_on: ['mine'] } },
  { deploy: { needs: [] } },
  { deploy: { secrets: [] } },
  { build: { run: 'plant' } },
  { setup: { run: 'plant' } },
])('gives none after the change %j', (change) => {
  expect(secretsGiven('deploy', config(change), config())).toEqual([]);
});

test('gives none to a job that the trunk gives none', () => {
  expect(secretsGiven('build', config({ build: { secrets: ['KEY'] } }), config())).toEqual([]);
});
