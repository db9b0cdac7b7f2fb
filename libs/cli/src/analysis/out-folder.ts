import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { type Outcome, type Refusal, refuse, succeed } from '@landfall/contracts/plain';

/** The absolute path of a folder that is empty, or is not there yet. */
export async function vacantFolder(path: string): Promise<Outcome<string>> {
  const folder = resolve(path);
  try {
    return (await readdir(folder)).length === 0 ? succeed(folder) : refuseFolder(`${folder} is not empty.`);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' ? succeed(folder) : refuseFolder(`${folder} is not a folder that you can use (${code}).`);
  }
}

/** Writes all the files, or leaves none. It replaces nothing, even what has appeared since the folder was vacant. */
export async function fillFolder(
  folder: string,
  files: ReadonlyMap<string, Buffer | string>,
): Promise<Outcome<{ path: string; files: number }>> {
  const stray = [...files.keys()].find((name) => !join(folder, name).startsWith(folder + sep));
  if (stray !== undefined) return refuse('not_verified', `${stray} would lie outside ${folder}. Nothing was written.`);
  const made: string[] = [];
  try {
    for (const [name, content] of files) {
      const path = join(folder, name);
      const parent = await mkdir(dirname(path), { recursive: true });
      if (parent) made.push(parent);
      await writeFile(path, content, { flag: 'wx' });
      made.push(path);
    }
    return succeed({ path: folder, files: files.size });
  } catch (error) {
    for (const path of made) await rm(path, { recursive: true, force: true });
    return refuseFolder(`${folder} could not be written (${(error as Error).message}).`);
  }
}

function refuseFolder(why: string): Refusal {
  return refuse('invalid_arguments', `${why} Nothing was written. Give --out a new or an empty folder.`);
}
