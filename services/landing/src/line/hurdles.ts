import type { DecisionKind } from '@landfall/contracts';
import { type Occasion, variancesFor, type Weighing } from '../judging/weighing';
import { retainedIn } from '../publication/landing-record';
import type { Entry } from './submission.entity';

/** A decision that a composition needs, or `proving` while its gate must pass before an owner is asked. */
export type Hurdle = DecisionKind | 'proving';

/** `direct` is a composition on the trunk itself whose tree is the one that its author proved. */
export function occasionOf(entry: Pick<Entry, 'landing'>, direct: boolean, relayAllowed: boolean): Occasion {
  return { composition: retainedIn(entry)?.continuation.receipt ?? (direct ? null : undefined), relayAllowed };
}

export function hurdleOf(entry: Entry, weighing: Weighing, occasion: Occasion, green: boolean): Hurdle | undefined {
  if (weighing.open.length > 0) return 'declaration';
  if (variancesFor(weighing, entry.variances, occasion)) return undefined;
  return green ? 'variance' : 'proving';
}
