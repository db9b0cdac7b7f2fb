import { isDeepStrictEqual } from 'node:util';
import { type MethodOutline, MOST_ENTRIES, MOST_RECORDS, type WorkerRole } from '@landfall/contracts';
import {
  inspectEntries,
  inspectEntryIds,
  type Inspection,
  inspectProfile,
  inspectRecords,
  inspectRecordVerification,
  inspectSynthesis,
  inspectVerification,
  Resolver,
} from '@landfall/reviews';
import type { Answer, Reply } from '../plan/answers';
import { checklistFor } from '../plan/checklist';
import type { Addressed, History } from '../plan/history';
import type { Step } from '../plan/step';

export interface Case {
  inspection: Inspection;
  step: Step;
  method: MethodOutline;
  /** Without the answer. */
  history: History;
}

type LoopRole = Exclude<WorkerRole, 'scope' | 'transfer' | 'landscape'>;

/** How an answer must fit with the answers before it. None of this opens the source. */
export const FITS: { [Role in LoopRole]: (answer: Answer<Role>, given: Case) => void } = {
  analyst(answer, given) {
    const { inspection, step, method, history } = given;
    const { name = '', prefix = '' } = method.analysts.find((each) => each.name === step.analyst) ?? {};
    inspectRecords(inspection, answer.records, prefix);
    const before = new Map(history.report(name).records.map((record) => [record.id, record]));
    for (const [index, { id, status }] of answer.records.entries()) {
      inspection.demand(
        'records',
        status !== 'withdrawn' || before.has(id),
        `records[${index}]`,
        'Only a record of an earlier round can be withdrawn.',
      );
    }
    inspectSize(inspection, 'records', history.with(step, answer).report(name).records, MOST_RECORDS);
    const changed = answer.records.filter((record) => !isDeepStrictEqual(record, before.get(record.id)));
    inspectReplies(answer.answers, given, ({ records }) =>
      records.length === 0
        ? changed.length > 0 || history.with(step, answer).report(name).coverage !== history.report(name).coverage
        : changed.some(({ id }) => records.includes(id) || !before.has(id)),
    );
  },

  reconciler(answer, given) {
    const { inspection, step, history } = given;
    const { entries, close = [] } = answer;
    inspectEntryIds(inspection, 'entries', entries);
    const used = history.answersOf('reconciler').flatMap((round) => round.entries.map(({ id }) => id));
    for (const [index, { id }] of entries.entries()) {
      inspection.demand(
        'ids',
        !used.includes(id),
        `entries[${index}].id`,
        `${id} was used in an earlier round. Give only new entries, under new ids.`,
      );
    }
    const open = history.reconciliation().entries.map(({ id }) => id);
    for (const [index, { id }] of close.entries()) {
      inspection.demand('references', open.includes(id), `close[${index}].id`, `${id} is not an open entry.`);
    }
    const after = history.with(step, answer);
    inspectEntries(inspection, after.reconciliation().entries, new Resolver(after.records()));
    inspectSize(inspection, 'entries', after.reconciliation().entries, MOST_ENTRIES);
    inspectReplies(
      answer.answers,
      given,
      ({ records }) =>
        entries.length + close.length > 0 ||
        (records.length === 0 && answer.summary !== history.reconciliation().summary),
    );
  },

  'record-judge'(answer, given) {
    inspectRecordVerification(given.inspection, answer, new Resolver(given.history.records()));
    inspectKeptLimits(answer, given);
  },

  'profile-author'(answer, given) {
    inspectProfile(given.inspection, answer, given.method, new Resolver(given.history.settled()));
    inspectReplies(answer.answers, given, () => isRewritten(answer, given));
  },

  'profile-judge'(answer, given) {
    inspectVerification(given.inspection, answer, 'profile-verification', new Resolver(given.history.settled()));
    inspectKeptLimits(answer, given);
  },

  'synthesis-author'(answer, given) {
    const settled = given.history.settled();
    inspectSynthesis(given.inspection, answer, settled, new Resolver(settled));
    inspectReplies(answer.answers, given, () => isRewritten(answer, given));
  },

  'synthesis-judge'(answer, given) {
    const { inspection, history } = given;
    inspectVerification(inspection, answer, 'synthesis-verification', new Resolver(history.settled()));
    inspectKeptLimits(answer, given);
    for (const { record } of history.latest('synthesis-judge')?.record_faults ?? []) {
      const stated = answer.record_faults.some((fault) => fault.record === record);
      inspection.demand(
        'answers',
        stated,
        'record_faults',
        `${record} was found at fault, and records never reopen. State it again.`,
      );
    }
  },
};

function inspectReplies(replies: Reply[] = [], given: Case, changedFor: (blocker: Addressed) => boolean): void {
  const { inspection, step, history } = given;
  const blockers = history.blockersFor(step);
  inspection.eachOnce(
    'answers',
    'answers',
    replies.map(({ blocker }) => blocker),
    blockers.map(({ id }) => id),
    'a blocker addressed to you',
  );
  for (const [index, reply] of replies.entries()) {
    const blocker = blockers.find(({ id }) => id === reply.blocker);
    if (!blocker || reply.outcome !== 'corrected') continue;
    inspection.demand(
      'answers',
      changedFor(blocker),
      `answers[${index}]`,
      `${blocker.id} is called corrected, but nothing that it names has changed.`,
    );
  }
}

function inspectKeptLimits(
  { limits, lifted = [] }: Answer<'profile-judge'>,
  { inspection, step, history }: Case,
): void {
  const earlier = checklistFor(step, history).keep;
  const dealtWith = [...limits.filter(({ id }) => earlier.includes(id)), ...lifted].map(({ id }) => id);
  inspection.eachOnce('answers', 'limits and lifted', dealtWith, earlier, 'a limit of the last judgment');
}

function isRewritten(answer: unknown, { step, history }: Case): boolean {
  return !isDeepStrictEqual(history.with(step, answer).member(step.role), history.member(step.role));
}

/** A patch that is small enough may still make its member too large. */
function inspectSize(inspection: Inspection, at: string, items: unknown[], most: number): void {
  inspection.demand('shape', items.length <= most, at, `With the earlier ones, there may be ${most}.`);
}
