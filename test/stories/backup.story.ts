import { randomUUID } from 'node:crypto';
import { inEveryMode } from '../harness/story';
import { restoreStories } from './keeping/restore';
import { retentionStories } from './keeping/retention';

const env = { LANDFALL_ENCRYPTION_KEY: randomUUID(), LANDFALL_GRACE_MS: '500' };

// They share one deployment. The last of them cut a backup's connection and break a sweep, which are logged as faults.
inEveryMode('keeping', { env, analysis: true, expectsFaults: true }, (world) => {
  restoreStories(world);
  // Retention is the same code in both modes.
  if (world.mode === 'embedded') retentionStories(world);
});
