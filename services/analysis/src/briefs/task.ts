import { count, PREFIXES, shortId, type WorkerRole } from '@landfall/contracts';
import { isJudge, loopOf, type Step } from '../plan/step';
import type { Review } from '../runs/run';

const DUTIES: Record<WorkerRole, string> = {
  scope: 'Decide whether this source can be reviewed by this method, and map it for the three analysts who come next.',
  analyst: 'Read the source, and declare what you find as records. Two other analysts cover the other sides of it.',
  reconciler: 'Compare the three reports, and say where their records qualify, supersede or contradict one another.',
  'record-judge': 'Check every record against its source, and check the reconciliation. You wrote none of it.',
  'profile-author': "Classify the source on the method's axes, from records that a judge has passed.",
  'profile-judge': 'Check that the records bear out each value of the profile. You did not write it.',
  'synthesis-author': 'Write the account that people will read, from records that a judge has passed.',
  'synthesis-judge': 'Check that the synthesis says no more, and no less, than its records bear. You did not write it.',
  transfer: 'Say what one published review teaches about a question.',
  landscape: 'Give an account across several published reviews.',
};

const ANSWERING = `Answer with one JSON object, of under 250 KB, that fits the schema. The example shows its form, and is about another program.
Code checks your answer before anyone reads it, and sends it back with all its faults if it has any.`;

const WHOSE_CONTRACTS =
  'The last contract below is yours. The others are what the authors were told, for you to hold them to.';

const REPLYING = `Answer each blocker that is addressed to you, once, in \`answers\`. Look at the source before you do. Say
\`corrected\` if you changed something for it, or \`declined\` with the evidence if it is mistaken. The next judge reads your
reason beside the difference that code computed, and may block again. Change nothing else without need.`;

const PATCHING = `Send only the records that change, each whole and under its own id, and any new ones. The rest stay as
they are. No id ever disappears: take back a record that cannot be saved by giving it the status \`withdrawn\` and a
statement that says why.`;

const RECONCILING_AGAIN = `The open entries stay unless you name them in \`close\`. Put only new ones in \`entries\`, under
ids that no round has used. To reword an entry, close it and add another. Close each one that a correction has made untrue.
Your \`summary\` replaces the last, and readers see no other, so write it about the reports as they now stand.`;

const JUDGING_AGAIN = `Begin with the last round's blockers, their answers and the differences. Accept a declined blocker if
its reason holds. A correction can bring new faults, so read what changed as closely as new work. Each limit of the last
judgment must be stated again under its id, or named in \`lifted\`. Readers see only your judgment and no earlier one, so
write your summary about the work as it now stands.`;

/** What is particular to one job. It comes before the contracts. */
export function taskFor(step: Step, review?: Review): string {
  const paragraphs = [
    `# Your task: ${step.role}`,
    review && settingOf(review),
    DUTIES[step.role],
    review && idsFor(step, review),
    ...roundOf(step),
    isJudge(step) && WHOSE_CONTRACTS,
    ANSWERING,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function settingOf({ repository, commit, since, method }: Review): string {
  const setting = `You do one job in a review of ${repository} at commit ${shortId(commit)}, by the method ${method.name}.`;
  if (!since) return setting;
  return `${setting} The review dwells on what has landed since ${shortId(since)}: what it changed, what it touches, and what it
may have broken. The rest of the source is context, and needs records only where those changes rest on it.`;
}

function idsFor(step: Step, { method }: Review): string | undefined {
  const numbering = (prefix: string): string => `${prefix}-1, ${prefix}-2 and so on`;
  const analyst = method.analysts.find(({ name }) => name === step.analyst);
  if (analyst)
    return `You are the analyst ${analyst.name} (${analyst.title}). Number your records ${numbering(analyst.prefix)}.`;
  if (step.role === 'reconciler') return `Number your entries ${numbering(PREFIXES.entry)}.`;
  const loop = loopOf(step);
  if (!loop || !isJudge(step)) return undefined;
  const members = `A blocker's member is one of ${method.analysts.map(({ name }) => name).join(', ')} and reconciliation.`;
  const ids = `Number your blockers ${numbering(PREFIXES.blocker)}, and your limits ${numbering(PREFIXES[loop.judgment])}.`;
  return loop.name === 'records' ? `${ids} ${members}` : ids;
}

function roundOf(step: Step): string[] {
  const loop = loopOf(step);
  if (!loop) return [];
  const left = loop.corrections + 1 - step.round;
  if (isJudge(step)) {
    const stakes =
      left > 0
        ? `A blocker sends the work back, and it has ${count(left, 'correction')} left.`
        : 'No correction is left, so a blocker now ends the run, and nothing is published. Block what would mislead a reader even with a limit stated beside it, and state the rest as limits.';
    return step.round > 1 ? [`This is judgment ${step.round}. ${JUDGING_AGAIN}`, stakes] : [stakes];
  }
  if (step.round === 1) return [];
  const manner =
    { analyst: PATCHING, reconciler: RECONCILING_AGAIN }[step.role as string] ?? 'Send the whole member again.';
  return [`This is correction ${step.round - 1} of at most ${loop.corrections}. ${REPLYING}`, manner];
}
