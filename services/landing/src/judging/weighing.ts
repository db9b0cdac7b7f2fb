import type { Asked, Conclusion, Fired, Variance } from '@landfall/contracts';

/** The checkpoints that a change fires, set beside what its effort has concluded about those very subjects. */
export interface Weighing {
  open: Fired[];
  unmet: Fired[];
  advice: Fired[];
  conclusions: Conclusion[];
}

/** `concluded` holds the effort's last word on each subject. */
export function weigh(fired: Fired[], concluded: Conclusion[]): Weighing {
  const stops = fired.filter(({ mode }) => mode === 'stop');
  const on = ({ subject }: Fired): Conclusion | undefined => concluded.find((each) => each.subject === subject);
  return {
    open: stops.filter((each) => !on(each)),
    unmet: stops.filter((each) => on(each)?.verdict === 'unmet'),
    advice: fired.filter(({ mode }) => mode === 'advise'),
    conclusions: stops.flatMap((each) => on(each) ?? []),
  };
}

export function askedOf({ id, subject }: Fired): Asked {
  return { checkpoint: id, subject };
}

/** What a variance may be used for: one composition by its receipt, or with null the author's own tree. */
export interface Occasion {
  composition: string | null | undefined;
  relayAllowed: boolean;
}

/** The variances that let the change land, if they are for exactly its unmet subjects on this very occasion. */
export function variancesFor(
  { unmet }: Weighing,
  given: Variance[] | null,
  occasion: Occasion,
): Variance[] | undefined {
  if (unmet.length === 0) return [];
  const usable = (given ?? []).filter(
    ({ composition, relayed }) => composition === occasion.composition && (!relayed || occasion.relayAllowed),
  );
  const exact =
    usable.length === unmet.length && unmet.every(({ subject }) => usable.some((each) => each.subject === subject));
  return exact ? usable : undefined;
}
