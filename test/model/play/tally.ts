export function emptyTally() {
  return {
    runs: 0,
    commands: 0,
    crashes: 0,
    landings: 0,
    staleAnswers: 0,
    landingsAfterStaleAnswer: 0,
    /** Unmet conclusions that landed. */
    variances: 0,
    /** Copies that were still stored after the last landing of a run, and a prune. */
    leftovers: 0,
  };
}

export type Tally = ReturnType<typeof emptyTally>;
