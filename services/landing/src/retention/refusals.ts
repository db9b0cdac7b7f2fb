import { type Refusal, refuse, someOf, step } from '@landfall/contracts';

// None of these names a receipt, which appears only beside its questions.
const afresh = [step(['accept'], 'to be served whatever is asked now')];

export type Staleness = 'trunk' | 'copy' | 'place';

export function wentStale(effort: string, cause: Staleness, recorded: boolean): Refusal {
  const causes: Record<Staleness, string> = {
    trunk: 'the trunk can no longer become the commit that it was composed on',
    copy: 'its stored copy is missing or damaged',
    place: 'later work has taken its place in the line',
  };
  const answer = recorded
    ? 'Conclusions already recorded carry over where their subjects are the same.'
    : 'Nothing was recorded.';
  return refuse(
    'composition_stale',
    `The composition of ${effort} was discarded: ${causes[cause]}. ${answer}`,
    afresh,
    { effort },
  );
}

export function unknownReceipt(effort: string): Refusal {
  return refuse(
    'composition_stale',
    `That is not the receipt of a composition that ${effort} has now. Nothing was recorded.`,
    afresh,
  );
}

export function receiptRequired(): Refusal {
  return refuse(
    'receipt_required',
    'An answer must quote the receipt that was served with its question. Nothing was recorded.',
    afresh,
  );
}

export function notTheUnmetSet(unmet: string[]): Refusal {
  const truth =
    unmet.length > 0
      ? `exactly what is unmet, which is ${someOf(unmet, 40)}`
      : 'what is unmet, and no such decision waits';
  return refuse('invalid_arguments', `A variance must name ${truth}. Nothing was recorded.`, afresh);
}

export function cleanupFailed(failures: string[]): Refusal {
  return refuse(
    'cleanup_failed',
    `A retained copy could not be deleted, and no other was made in its place.\n${failures.slice(0, 10).join('\n')}`,
    [
      step(['doctor'], "to check the server; its object store needs an operator's attention"),
      step(['worktree', 'prune'], 'to try deleting it again'),
    ],
  );
}

export function writtenByLaterRelease(effort: string): Refusal {
  return refuse(
    'unavailable',
    `The landing of ${effort} was recorded by a later release of Landfall. It is left as it is until this server is upgraded.`,
  );
}
