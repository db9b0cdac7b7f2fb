import { isDeepStrictEqual } from 'node:util';
import {
  claim,
  type Fault,
  identity,
  members as membersSchema,
  type Members,
  type Outcome,
  succeed,
} from '@landfall/contracts';
import { z } from 'zod';
import { reportMember } from '../checks/draft';
import { Resolver } from '../resolver';
import { type CitedSource, sourceLines } from '../source';
import { authoredMembers, MANIFEST_FILE, pathsToEmbed } from './manifest';
import type { Overview } from './overview';
import { jsonIn, readPinnedFiles, refuseSet } from './pinned-files';
import type { SetStore } from './stores';

/** A set that has been verified. `files` are its bytes, by name, the manifest among them. */
export interface ReviewSet {
  id: string;
  overview: Overview;
  members: Members;
  source: CitedSource;
  resolver: Resolver;
  files: Map<string, Buffer>;
}

const overviewSchema = z.object({
  identity,
  title: z.string(),
  description: claim,
  members: z.array(z.object({ member: z.string(), file: z.string() })),
  checks: z.array(z.object({})),
});

/**
 * The only way to a published member. It asks whether this is the set that was published, and not whether it would be
 * published today: the checks on workers may tighten, and a stored set must go on opening. Without `id`, as for a
 * folder, it can show only that the set is whole, and say which it is.
 */
export async function openSet(store: SetStore, id?: string): Promise<Outcome<ReviewSet>> {
  const pinned = await readPinnedFiles(store, id);
  if (!pinned.ok) return pinned;
  const { manifest, files } = pinned.data;
  const values = new Map(manifest.members.map(({ member, file }) => [member, jsonIn(files.get(file))]));

  const overview = values.get('overview') as Overview;
  let faults = mistyped(overviewSchema, overview, 'overview');
  if (faults.length > 0) return refuseSet(faults);

  const { method } = overview.identity;
  const named = manifest.members.map(({ member }) => member);
  faults = differences(named, ['overview', ...authoredMembers(method)], 'member');
  if (faults.length > 0) return refuseSet(faults);

  const reports = Object.fromEntries(method.analysts.map(({ name }) => [name, values.get(reportMember(name))]));
  const keys = membersSchema.keyof().options;
  const members = { ...Object.fromEntries(keys.map((key) => [key, values.get(key)])), reports } as Members;
  faults = mistyped(membersSchema, members, 'members');
  if (faults.length > 0) return refuseSet(faults);

  const resolver = new Resolver(members);
  const embedded = manifest.source.map(({ path }) => path);
  faults = differences(embedded, pathsToEmbed(members), 'cited file');
  if (!isDeepStrictEqual(overview.amendments, resolver.amendments())) {
    faults.push({ at: 'overview', problem: 'Its amendment index is not the one that the reconciliation gives.' });
  }
  if (faults.length > 0) return refuseSet(faults);

  const source = new Map(manifest.source.map(({ path, file }) => [path, sourceLines(String(files.get(file)))]));
  return succeed({ id: pinned.data.id, overview, members, source, resolver, files });
}

/** Only what would break a reader. Lengths, patterns and counts are rules for authors. */
function mistyped(schema: z.ZodType, value: unknown, name: string): Fault[] {
  const issues = schema.safeParse(value).error?.issues.filter(({ code }) => code === 'invalid_type') ?? [];
  return issues.map(({ path, message }) => ({ at: z.core.toDotPath([name, ...path]), problem: message }));
}

function differences(pinned: string[], declared: string[], noun: string): Fault[] {
  const strays = pinned.filter((name, index) => !declared.includes(name) || pinned.indexOf(name) < index);
  return [
    ...declared.filter((name) => !pinned.includes(name)).map((name) => `It lacks the ${noun} ${name}.`),
    ...strays.map((name) => `It pins ${name}, which is not a ${noun} of this review, or is pinned twice.`),
  ].map((problem) => ({ at: MANIFEST_FILE, problem }));
}
