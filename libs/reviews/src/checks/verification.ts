import { PREFIXES, type Verification } from '@landfall/contracts';
import type { Judgment, Resolver } from '../resolver';
import { textsIn } from './fields';
import type { Inspection } from './inspection';

/** What holds for the output of each of the three judges. */
export function inspectVerification(
  inspection: Inspection,
  judged: Verification,
  judgment: Judgment,
  resolver: Resolver,
): void {
  // Verdicts have a check of their own, which says more.
  for (const { at, text: id } of textsIn({ ...judged, verdicts: [] }, ['record', 'records'])) {
    inspection.demand('references', resolver.record(id) !== undefined, at, `No report declares ${id}.`);
  }
  inspection.ids('blockers', judged.blockers, PREFIXES.blocker);
  inspection.ids('limits', judged.limits, PREFIXES[judgment]);
}
