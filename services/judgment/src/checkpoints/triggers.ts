import { createHash } from 'node:crypto';
import { type ChangedFile, type CheckpointConfig, type Fired, pathMatcher, UNDO_CHECKPOINT } from '@landfall/contracts';

const MOST_PATHS_NAMED = 50;
const MOST_LANDINGS_NAMED = 10;

export function fire(checkpoints: Record<string, CheckpointConfig>, changes: ChangedFile[]): Fired[] {
  return Object.entries(checkpoints).flatMap(([id, checkpoint]) => {
    const { mode, question } = checkpoint;
    const matched = matchedBy(id, checkpoint, changes);
    if (mode === 'off' || !isTriggered(checkpoint, matched, changes)) return [];
    const undone = new Map(
      matched.flatMap(({ undoes }) => (undoes && id === UNDO_CHECKPOINT ? [[undoes.commit, undoes]] : [])),
    );
    return {
      id,
      question,
      mode,
      subject: subjectOf(id, checkpoint, matched),
      paths: matched.slice(0, MOST_PATHS_NAMED).map(({ path }) => path),
      path_count: matched.length,
      undoes: [...undone.values()].slice(0, MOST_LANDINGS_NAMED),
    };
  });
}

/**
 * What a conclusion is about: the checkpoint, and each matched file whole, before and after. A digest of the patch
 * would not do, because the same lines can mean something else once the lines around them have changed.
 */
function subjectOf(id: string, checkpoint: CheckpointConfig, matched: ChangedFile[]): string {
  const files = matched.map(({ path, before, after }) => [path, before?.mode, before?.id, after?.mode, after?.id]);
  return createHash('sha256')
    .update(JSON.stringify([id, checkpoint, files]))
    .digest('hex');
}

function matchedBy(
  id: string,
  { paths, exclude_paths, kinds }: CheckpointConfig,
  changes: ChangedFile[],
): ChangedFile[] {
  const [included, excluded] = [pathMatcher(paths), pathMatcher(exclude_paths)];
  return changes
    .filter((change) => id !== UNDO_CHECKPOINT || change.undoes)
    .filter((change) => included(change.path) && !excluded(change.path) && kinds.includes(kindOf(change)))
    .toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
}

function isTriggered(checkpoint: CheckpointConfig, matched: ChangedFile[], changes: ChangedFile[]): boolean {
  const suppresses = pathMatcher(checkpoint.unless_changed);
  // Nobody can say that a change to a binary file is small.
  const lines = matched.reduce((sum, change) => sum + (change.lines ?? Infinity), 0);
  return matched.length > 0 && lines >= checkpoint.min_changed_lines && !changes.some(({ path }) => suppresses(path));
}

function kindOf({ before, after }: ChangedFile): CheckpointConfig['kinds'][number] {
  if (!before) return 'added';
  return after ? 'modified' : 'deleted';
}
