import { clusterObjects, clusterPlatform, readEnvironment, serve } from '@landfall/platform';
import { z } from 'zod';
import { analysisSettings, startAnalysis } from '.';

await serve('analysis', async () => {
  const { LANDFALL_CACHE_DIR: directory } = readEnvironment({ LANDFALL_CACHE_DIR: z.string() });
  return startAnalysis({ ...clusterPlatform(), objects: await clusterObjects() }, analysisSettings(directory));
});
