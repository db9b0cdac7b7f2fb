import { hostname } from 'node:os';
import { join } from 'node:path';
import { label, plainName } from '@landfall/contracts';
import { readEnvironment, serve } from '@landfall/platform/process';
import envPaths from 'env-paths';
import { z } from 'zod';
import { commaSeparated } from './settings';
import { startGateRunner } from './start';

await serve('gate-runner', () => {
  const env = readEnvironment({
    LANDFALL_URL: z.url({ protocol: /^https?$/ }),
    LANDFALL_TOKEN: z.string().trim().min(1),
    LANDFALL_RUNNER_NAME: label.default(hostname()),
    LANDFALL_RUNNER_LABELS: commaSeparated.pipe(z.array(plainName)),
    LANDFALL_SLOTS: z.coerce.number().int().positive().default(1),
    LANDFALL_CACHE_DIR: z.string().min(1).optional(),
  });
  const name = env.LANDFALL_RUNNER_NAME;
  return startGateRunner({
    login: { url: env.LANDFALL_URL, token: env.LANDFALL_TOKEN },
    name,
    labels: env.LANDFALL_RUNNER_LABELS,
    slots: env.LANDFALL_SLOTS,
    directory:
      env.LANDFALL_CACHE_DIR ?? join(envPaths('landfall', { suffix: '' }).cache, `runner-${encodeURIComponent(name)}`),
  });
});
