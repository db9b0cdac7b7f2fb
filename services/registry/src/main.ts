import { clusterPlatform, serve } from '@landfall/platform';
import { startRegistry } from '.';

await serve('registry', () => startRegistry(clusterPlatform()));
