import { clusterObjects, clusterPlatform, serve } from '@landfall/platform';
import { startJudgment } from '.';

await serve('judgment', async () => startJudgment({ ...clusterPlatform(), objects: await clusterObjects() }));
