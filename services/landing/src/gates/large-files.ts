import { type Refusal, refuse, someOf } from '@landfall/contracts';
import type { Mirror } from '../mirror/mirror';

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n/;
const POINTER_BYTES = { least: 120, most: 1024 };

/** A pack carries only the pointer to such a file. Landing it would put a file on the trunk that nobody can check out. */
export async function refuseLargeFiles(mirror: Mirror, base: string, commit: string): Promise<Refusal | undefined> {
  const changes = await mirror.changes(base, commit);
  const kept = new Set(changes.map(({ before }) => before?.id));
  const pointers = await Promise.all(
    changes.map(async ({ path, after }) => {
      const blob = after && !kept.has(after.id) ? await mirror.reader.info(after.id) : undefined;
      const small = blob && blob.size >= POINTER_BYTES.least && blob.size < POINTER_BYTES.most;
      return small && POINTER.test((await mirror.reader.contents(blob.id)).toString()) ? [path] : [];
    }),
  );
  const paths = pointers.flat();
  if (paths.length === 0) return undefined;
  const message = `Landfall cannot carry Git LFS content to the upstream, and the change has some: ${someOf(paths)}. Nothing was gated.`;
  return refuse('invalid_arguments', message, [{ command: 'git push', why: 'to land those files without Landfall' }], {
    paths: paths.slice(0, 100),
  });
}
