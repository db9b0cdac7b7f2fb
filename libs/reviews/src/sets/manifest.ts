import { createHash } from 'node:crypto';
import type { MethodOutline } from '@landfall/contracts';
import { z } from 'zod';
import { reportMember } from '../checks/draft';
import { fieldsIn } from '../checks/fields';

/** Raised by any change that an older release could misread. Every earlier format must go on opening. */
export const SET_FORMAT = 1;
export const MANIFEST_FILE = 'manifest.json';

/** A name that is safe as an object key and on any disk. A source's own path is neither. */
const file = z.string().regex(/^(source\/)?\w[\w.-]*$/, 'must be a plain file name');

export const manifest = z.strictObject({
  format: z.literal(SET_FORMAT),
  members: z.array(z.strictObject({ member: z.string(), file, sha256: z.string() })),
  source: z.array(z.strictObject({ path: z.string(), file, sha256: z.string() })),
});
export type Manifest = z.infer<typeof manifest>;

export function sha256(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** What workers wrote, in the order of the run. With the overview, these are all the members of a set. */
export function authoredMembers({ analysts }: MethodOutline): string[] {
  return [
    'scope',
    ...analysts.map(({ name }) => reportMember(name)),
    'reconciliation',
    'record-verification',
    'profile',
    'profile-verification',
    'synthesis',
    'synthesis-verification',
  ];
}

/** Unlike `pathsCitedIn`, this counts a citation that today's rules would send back: a stored set may hold one. */
export function pathsToEmbed(members: unknown): string[] {
  const paths = fieldsIn(members, ['citations']).map(({ value }) => (value as { path: string }).path);
  return [...new Set(paths)].sort();
}
