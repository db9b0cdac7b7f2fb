import { clusterObjects, clusterPlatform, serve } from '@landfall/platform';
import { startPublisher } from '.';

await serve('publisher', async () => startPublisher({ ...clusterPlatform(), objects: await clusterObjects() }));
