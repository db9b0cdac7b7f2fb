import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pathMatcher } from '@landfall/contracts';
import picomatch from 'picomatch';

/** The files and symbolic links under `root` that match, in a fixed order. No link is followed. */
export async function matchingFiles(root: string, patterns: string[]): Promise<string[]> {
  const matches = pathMatcher(patterns);
  const stems = patterns.filter((pattern) => !pattern.startsWith('!')).map(stemOf);
  const mayHoldMatches = (folder: string): boolean =>
    stems.some((stem) => stem.startsWith(folder) || folder.startsWith(stem));

  const found: string[] = [];
  const visit = async (folder: string): Promise<void> => {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (path === '.git') continue;
      if (entry.isDirectory() && mayHoldMatches(`${path}/`)) await visit(`${path}/`);
      if ((entry.isFile() || entry.isSymbolicLink()) && matches(path)) found.push(path);
    }
  };
  await visit('');
  return found.sort();
}

/** The folder that holds every match of a pattern, ending in a slash, or nothing for the root. */
function stemOf(pattern: string): string {
  const stem = posix.join('.', picomatch.scan(pattern, { unescape: true }).base, '/');
  return stem === './' ? '' : stem;
}
