import { open } from 'node:fs/promises';
import type { Reconciled } from '@landfall/contracts';
import { count, refuse, shortId, step } from '@landfall/contracts/plain';
import { interrupted } from '../program/interruption';
import { type Reply, shown } from '../terminal/reply';
import { headline, indented, paint } from '../terminal/style';
import { administer } from './administer';
import { contentsOf, missingLines } from './backup';

const FINDINGS = {
  landed: 'under way in the backup, and landed since',
  recovered: 'landed since, and recorded from the notes',
  superseded: 'withdrawn, since a later commit of the effort has landed',
  unsigned: 'on the trunk with no note to verify',
} as const;

export async function restore(path: string): Promise<Reply> {
  const file = await open(path).catch((error: NodeJS.ErrnoException) => error.code ?? error.message);
  if (typeof file === 'string')
    return refuse('invalid_arguments', `Cannot read ${path} (${file}). Nothing was changed.`);
  try {
    if ((await file.stat()).isDirectory())
      return refuse('invalid_arguments', `${path} is a folder. Nothing was changed.`);
    const restored = await administer(({ client }) => client.restore(file.createReadStream(), { signal: interrupted }));
    if (!restored.ok && restored.error.code === 'unavailable') {
      const check = step(['admin', 'repo', 'list'], 'to see whether it went through; it does so whole or not at all');
      return { ...restored, next: [check, ...restored.next] };
    }
    return shown(restored, (data) => [
      headline(`Restored ${contentsOf(data)}, as of ${data.taken_at}.`),
      ...missingLines(data),
      ...(data.migrated.length > 0
        ? [`It was from an older release, and took ${count(data.migrated.length, 'migration')}.`]
        : []),
      ...data.repositories.flatMap(reconciliationLines),
    ]);
  } finally {
    await file.close();
  }
}

function reconciliationLines(found: Reconciled): string[] {
  const { repository, from, to, waiting, paused, trouble } = found;
  if (to === null)
    return [`${paint.bold(repository)}: nothing lands until it has been compared with its upstream. ${trouble ?? ''}`];
  const trunk = from === to ? 'has not moved' : `has moved from ${shortId(from)} to ${shortId(to)}`;
  const findings = (Object.keys(FINDINGS) as (keyof typeof FINDINGS)[]).flatMap((finding) => {
    const { count: total, some } = found[finding];
    return total === 0
      ? []
      : `${total} ${FINDINGS[finding]}: ${some.join(', ')}${total > some.length ? ' and more' : ''}`;
  });
  return [
    `${paint.bold(repository)}: the trunk ${trunk}, with ${count(waiting, 'submission')} still in the line.`,
    ...indented([...findings, ...(paused === null ? [] : [`Publication is paused. ${paused}`])]),
  ];
}
