import { type MethodOutline, type Profile, type Synthesis, UNDETERMINED } from '@landfall/contracts';
import type { Evidence, Resolver } from '../resolver';
import { textsIn } from './fields';
import type { Inspection } from './inspection';

export function inspectProfile(
  inspection: Inspection,
  profile: Profile,
  { axes }: MethodOutline,
  resolver: Resolver,
): void {
  inspectCites(inspection, profile, resolver);
  const named = profile.values.map(({ axis }) => axis);
  inspection.eachOnce(
    'axes',
    'values',
    named,
    axes.map(({ id }) => id),
    'an axis of the method',
  );
  for (const [index, { axis, value, cites }] of profile.values.entries()) {
    const allowed = axes.find(({ id }) => id === axis)?.values.map((each) => each.value);
    if (!allowed || value === UNDETERMINED) continue;
    const at = `values[${index}]`;
    inspection.demand(
      'axes',
      allowed.includes(value),
      `${at}.value`,
      `Choose from ${[...allowed, UNDETERMINED].join(', ')}.`,
    );
    inspection.demand(
      'axes',
      cites.some((id) => resolver.record(id)),
      `${at}.cites`,
      'A value must cite a record.',
    );
  }
}

export function inspectSynthesis(
  inspection: Inspection,
  synthesis: Synthesis,
  evidence: Evidence,
  resolver: Resolver,
): void {
  const cited = inspectCites(inspection, synthesis, resolver);
  for (const id of mustBeCited(evidence)) {
    inspection.demand(
      'coverage',
      cited.includes(id),
      'limitations',
      `${id} must be cited, here or beside what it bears on.`,
    );
  }
}

/** The unresolved conflicts, and the record judge's limits. */
export function mustBeCited(evidence: Evidence): string[] {
  const conflicts = evidence.reconciliation?.entries.filter(({ kind }) => kind === 'conflict') ?? [];
  return [...conflicts, ...(evidence['record-verification']?.limits ?? [])].map(({ id }) => id);
}

/** Why public text may not rest on this id, if it may not. */
export function faultOfCite(id: string, resolver: Resolver): string | undefined {
  const resolved = resolver.resolve(id);
  if (!resolved || (resolved.kind === 'limit' && resolved.judgment !== 'record-verification')) {
    return `${id} is not a record, an open entry of the reconciliation or a limit of the record judge.`;
  }
  return resolved.kind === 'record' && resolved.record.status === 'withdrawn' ? `${id} is withdrawn.` : undefined;
}

function inspectCites(inspection: Inspection, value: unknown, resolver: Resolver): string[] {
  return textsIn(value, ['cites']).map(({ at, text: id }) => {
    const problem = faultOfCite(id, resolver);
    inspection.demand('references', problem === undefined, at, problem ?? '');
    return id;
  });
}
