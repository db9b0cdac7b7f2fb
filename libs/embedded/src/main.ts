import { serve } from '@landfall/platform/process';
import type { EventEmitter } from 'node:events';
import { startServer } from './server';
import { readSettings } from './settings';

await serve('embedded', async () => {
  const server = await startServer(readSettings());
  // A parent that has gone is no reason to stop, and without a callback the failure to reach it would be thrown.
  process.send?.(server.announcement, () => undefined);
  (process as EventEmitter).emit('landfall:ready', server.announcement);
  return server;
});
