import { randomUUID } from 'node:crypto';
import { inEveryMode } from '../harness/story';
import { auditStories } from './admin/audit';
import { repositoryStories } from './admin/repositories';
import { secretStories } from './admin/secrets';
import { serverStories } from './admin/server';
import { steeringStories } from './admin/steering';

const env = { LANDFALL_ENCRYPTION_KEY: randomUUID(), LANDFALL_LIMIT_ARTIFACT_BYTES: '5000000' };

// They share one deployment. One of them makes the database refuse a write, which the gateway logs as a fault.
inEveryMode('administration', { env, landingReplicas: 2, expectsFaults: true }, (world) => {
  repositoryStories(world);
  secretStories(world);
  steeringStories(world);
  auditStories(world);
  serverStories(world);
});
