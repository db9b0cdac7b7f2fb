import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { identityOf, isRunning, pidOf } from '../processes/identity';
import { codeOf } from '../processes/system-error';

/**
 * The lock is a folder with one file, named for its holder. It is taken by renaming such a folder into place, which
 * succeeds only onto an empty one. Clearing a dead holder removes that holder's name and no other, so two servers that
 * clear it together still cannot both take it. A lock that expires would keep a killed server's successor waiting.
 */
export async function takeLock(lock: string): Promise<() => Promise<void>> {
  const self = identityOf(process.pid);
  if (!self) throw new Error('Cannot tell which processes are running, and so cannot lock the home.');
  await mkdir(lock, { recursive: true });
  const claim = await mkdtemp(`${lock}-`);
  try {
    await writeFile(join(claim, self), '');
    while (!(await moveOntoEmpty(claim, lock))) await clearDeadHolder(lock);
    return () => rm(join(lock, self), { force: true });
  } finally {
    await rm(claim, { recursive: true, force: true });
  }
}

async function moveOntoEmpty(from: string, to: string): Promise<boolean> {
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST'].includes(codeOf(error))) return false;
    throw error;
  }
}

async function clearDeadHolder(lock: string): Promise<void> {
  for (const holder of await readdir(lock)) {
    if (isRunning(holder)) {
      throw new Error(
        `Another Landfall server (process ${pidOf(holder)}) is using ${dirname(lock)}. ` +
          'Stop it with `landfall down`, or set LANDFALL_HOME to another folder.',
      );
    }
    await rm(join(lock, holder), { recursive: true, force: true });
  }
}
