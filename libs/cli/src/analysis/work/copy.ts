import { execFile } from 'node:child_process';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { Git } from '@landfall/git';

/** Outranks the source's own `.gitattributes`, so that each file has the bytes that its citations are cut from. */
const AS_STORED = '* -text -filter -ident !working-tree-encoding\n';

/** Writes a tree's files into a folder. The repository in `scratch` is gone afterwards. */
export async function unpack(pack: Readable, tree: string, folder: string, scratch: string): Promise<void> {
  await mkdir(join(scratch, 'info'), { recursive: true });
  await writeFile(join(scratch, 'info/attributes'), AS_STORED);
  await Git.isolated(scratch).run(['init', '--quiet', '--bare', '--template=']);
  const git = Git.isolated(folder, { GIT_DIR: scratch, GIT_WORK_TREE: folder });
  await git.run(['index-pack', '--stdin'], { input: pack });
  await git.run(['read-tree', '--reset', '-u', tree]);
  await rm(scratch, { recursive: true });
}

export async function makeReadOnly(folder: string): Promise<void> {
  await promisify(execFile)('chmod', ['-R', 'a-w', folder]);
}
