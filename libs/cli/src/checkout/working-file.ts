import { readFile } from 'node:fs/promises';

/** Nothing if there is no such file. One that cannot be read throws, so that nobody takes it for empty and replaces it. */
export function workingFile(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  });
}
