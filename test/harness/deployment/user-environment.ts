import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));

/** npm's scripts run on the newer Node that the tools need. Users run Landfall on their own, so tests do too. */
export const systemNode = folders.map((folder) => join(folder, 'node')).find(existsSync) ?? process.execPath;

/** An environment with none of what npm, jest or the developer's own Landfall put in this one. */
export function userEnvironment(): NodeJS.ProcessEnv {
  const { HOME, LANG, TMPDIR } = process.env;
  return { PATH: folders.join(delimiter), HOME, LANG, TMPDIR };
}
