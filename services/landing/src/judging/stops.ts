import {
  count,
  type DecisionKind,
  type NextStep,
  type Question,
  type Refusal,
  refuse,
  shortId,
  someOf,
  step,
} from '@landfall/contracts';

interface Work {
  effort: string;
  commit: string;
}

const flagged = (flag: string, ids: string[]): string[] => ids.flatMap((id) => [flag, id]);
const quoting = (receipt: string | null): string[] => (receipt === null ? [] : ['--composition', receipt]);

export function awaitingDeclaration(commit: string, checkpoints: Question[], unserved: string[]): Refusal {
  const early =
    unserved.length > 0
      ? ` Your answers came before ${someOf(unserved)} was served on this content, so none was recorded.`
      : '';
  const message = `The change raises ${count(checkpoints.length, 'question')}, and no job has run.${early}`;
  return refuse(
    'awaiting_declaration',
    message,
    answerSteps(['done'], checkpoints, [], step(['done'], 'if not, once a fix is committed')),
    { commit, checkpoints },
  );
}

/** What a caller is told while a submission waits on a decision. A landing on the author's own tree has no receipt. */
export function stopFor(work: Work, kind: DecisionKind, checkpoints: Question[], receipt: string | null): Refusal {
  const { effort, commit } = work;
  const data =
    receipt === null
      ? { effort, commit, checkpoints }
      : { effort, commit, integration_judgment: { composition: receipt, kind, checkpoints } };
  const show = step(['show', effort, ...quoting(receipt)], 'for the whole diff, or with --file PATH a whole file');
  if (kind === 'declaration') {
    const mend = step(['update'], 'if not, to fix it with the work of others in your checkout, and prove again');
    const message = `The combined tree raises ${count(checkpoints.length, 'question')}.`;
    return refuse(
      'awaiting_judgment',
      message,
      [...answerSteps(['accept'], checkpoints, quoting(receipt), mend), show],
      data,
    );
  }
  const ids = checkpoints.map(({ id }) => id);
  const confirm = step(
    ['accept', '--confirmed', ...flagged('--variance', ids), ...quoting(receipt)],
    'for an owner, in this checkout',
  );
  const message = `${effort} has passed its gate, but ${someOf(ids)} ${ids.length > 1 ? 'are' : 'is'} unmet. Only an owner can let it land.`;
  return refuse('awaiting_variance', message, [confirm, varianceStep(work, ids, receipt), show], data);
}

export function varianceStep({ effort, commit }: Work, ids: string[], receipt: string | null): NextStep {
  return step(
    ['approve', `${effort}@${shortId(commit)}`, ...flagged('--variance', ids), ...quoting(receipt)],
    'for an owner, anywhere',
  );
}

function answerSteps(verb: string[], questions: Question[], ending: string[], mend: NextStep): NextStep[] {
  const ids = questions.map(({ id }) => id);
  const several = ids.length > 1;
  const unmet = (id: string): NextStep =>
    step(
      [...verb, '--unmet', id, '--why', 'REASON', ...ending],
      `to ask an owner to land it although ${several ? id : 'it'} does not hold`,
    );
  return [
    step([...verb, ...flagged('--met', ids), ...ending], several ? 'if they all hold' : 'if it holds'),
    mend,
    ...ids.map(unmet),
  ];
}
