import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Variables } from '../environment/variables';
import { removeAll } from '../ledger/disk';

/** As git's lowest layer of configuration. Variables would overrule the identities that a project's own tests set. */
const GIT_IDENTITY = '[user]\nname = Landfall\nemail = landfall@localhost\n';

/**
 * Lends a fresh HOME and TMPDIR. They lie in the system's temporary folder, because tools make sockets in them and a
 * socket's path may be only about 100 bytes long.
 */
export async function withScratch<T>(use: (folder: string, variables: Variables) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'landfall-')));
  const variables = {
    HOME: join(folder, 'home'),
    TMPDIR: join(folder, 'tmp'),
    GIT_CONFIG_SYSTEM: join(folder, 'gitconfig'),
  };
  try {
    mkdirSync(variables.HOME);
    mkdirSync(variables.TMPDIR);
    writeFileSync(variables.GIT_CONFIG_SYSTEM, GIT_IDENTITY);
    return await use(folder, variables);
  } finally {
    await removeAll(folder);
  }
}
