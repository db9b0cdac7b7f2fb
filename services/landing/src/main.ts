import { clusterObjects, clusterPlatform, readEnvironment, serve } from '@landfall/platform';
import { z } from 'zod';
import { landingTuning, startLanding } from '.';

await serve('landing', async () => {
  const { LANDFALL_CACHE_DIR: directory, LANDFALL_ENCRYPTION_KEY: encryptionKey } = readEnvironment({
    LANDFALL_CACHE_DIR: z.string(),
    LANDFALL_ENCRYPTION_KEY: z.string().trim().min(32, 'must be at least 32 characters').optional(),
  });
  return startLanding(
    { ...clusterPlatform(), objects: await clusterObjects() },
    { directory, encryptionKey, ...landingTuning() },
  );
});
