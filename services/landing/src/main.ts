import { clusterObjects, clusterPlatform, readEnvironment, serve } from '@landfall/platform';
import { z } from 'zod';
import { landingTuning, startLanding } from '.';

await serve('landing', async () => {
  const { LANDFALL_CACHE_DIR: directory } = readEnvironment({ LANDFALL_CACHE_DIR: z.string() });
  return startLanding({ ...clusterPlatform(), objects: await clusterObjects() }, { directory, ...landingTuning() });
});
