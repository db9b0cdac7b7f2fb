import { clusterObjects, clusterPlatform, readEnvironment, serve } from '@landfall/platform';
import { z } from 'zod';
import { startGateway } from '.';

const secret = z.string().regex(/^\S{32,}$/, 'must be at least 32 characters, with no spaces');

await serve('gateway', async () => {
  const env = readEnvironment({
    LANDFALL_HOST: z.string().default('127.0.0.1'),
    LANDFALL_PORT: z.coerce.number().int().default(7420),
    LANDFALL_ADMIN_TOKEN: secret,
    LANDFALL_RUNNER_TOKEN: secret.optional(),
    LANDFALL_NATS_URL: z.string(),
    LANDFALL_NATS_ISSUER_SEED: z
      .string()
      .regex(/^SA[A-Z2-7]{56}$/, "must be an account key's seed")
      .optional(),
  });
  if (env.LANDFALL_ADMIN_TOKEN === env.LANDFALL_RUNNER_TOKEN) throw new Error("The runners' token is the admin's.");
  const { LANDFALL_NATS_URL: url, LANDFALL_NATS_ISSUER_SEED: issuerSeed } = env;
  return startGateway(
    { ...clusterPlatform(), objects: await clusterObjects() },
    {
      host: env.LANDFALL_HOST,
      port: env.LANDFALL_PORT,
      adminToken: env.LANDFALL_ADMIN_TOKEN,
      runnerToken: env.LANDFALL_RUNNER_TOKEN,
      nats: issuerSeed === undefined ? undefined : { url, issuerSeed },
    },
  );
});
