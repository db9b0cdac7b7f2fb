import type { Job, SourceRecord, WorkerRole } from '@landfall/contracts';
import { RETRY_LOOP } from './project';

export type Answer = Record<string, unknown>;

/** What a scripted worker needs of a job. */
export type Brief = Pick<Job, 'role' | 'round' | 'instructions' | 'checklist'> & {
  inputs: { name: string; text: string }[];
};

export function inputOf({ inputs }: Brief, name: string): string {
  return inputs.find((input) => input.name === name)?.text ?? '';
}

export function route(id: string, statement = '`send` tries three times.'): SourceRecord {
  return {
    id,
    kind: 'route',
    status: 'wired',
    title: `A send is repeated (${id})`,
    statement,
    citations: [RETRY_LOOP],
  };
}

export function absence(id: string): SourceRecord {
  const says = { title: 'No pause between tries', statement: 'Nothing in src waits before it tries again.' };
  return {
    id,
    kind: 'absence',
    status: 'absent',
    ...says,
    citations: [],
    searched: [{ pattern: 'sleep|delay', under: 'src' }],
  };
}

/** A valid answer with which a run goes on: an author corrects whatever is blocked, and a judge passes it all. */
export function soundAnswer(job: Brief): Answer {
  const later = job.round > 1;
  const answers = job.checklist.answer.map((blocker) => ({ blocker, outcome: 'corrected', reason: 'Mended.' }));
  const replying = later && { answers };
  const passing = {
    summary: 'Checked.',
    blockers: [],
    limits: [],
    ...(later && { lifted: job.checklist.keep.map((id) => ({ id, reason: 'Mended.' })) }),
  };
  const inRound = `As of round ${job.round}.`;
  const prefix = /Number your records (\w+)-1/.exec(job.instructions)?.[1];
  const cites = [/^## (\S+) \(route, wired\)/m.exec(job.inputs.map(({ text }) => text).join(''))?.[1]];
  const axes = [...inputOf(job, 'axes').matchAll(/^## (\S+):.*\n- (\S+):/gm)];
  const study = {
    answer: 'Pause between tries.',
    points: [{ title: 'Retries', text: 'It never pauses.', cites }],
    limits: [],
  };

  const byRole: Record<WorkerRole, Answer> = {
    scope: {
      disposition: 'in-scope',
      reason: 'It is a program.',
      subject: 'A mailer.',
      areas: [{ path: 'src', about: 'All of it' }],
      excluded: [],
    },
    analyst: later
      ? { answers, records: [route(`${prefix}-1`, inRound)] }
      : { coverage: 'All of src.', records: [route(`${prefix}-1`), absence(`${prefix}-2`)] },
    reconciler: { summary: inRound, entries: [], ...(later && { close: [], answers }) },
    'record-judge': { ...passing, verdicts: job.checklist.judge.map((record) => ({ record, verdict: 'supported' })) },
    'profile-author': { values: axes.map(([, axis, value]) => ({ axis, value, text: inRound, cites })), ...replying },
    'profile-judge': passing,
    'synthesis-author': {
      title: 'A mailer that tries three times',
      description: { text: 'It sends mail.', cites },
      findings: [{ title: 'It never pauses', severity: 'low', text: inRound, cites }],
      sections: [{ heading: 'Sending', claims: [{ text: 'A send is repeated.', cites }] }],
      limitations: job.checklist.cite.map((id) => ({ text: 'This is not settled.', cites: [id] })),
      ...replying,
    },
    'synthesis-judge': { ...passing, record_faults: [] },
    transfer: study,
    landscape: study,
  };
  return byRole[job.role];
}

/** A judge's answer with one blocker. The record judge's is on the given record, and addressed to the given member. */
export function blocking(job: Brief, member = 'architecture', record = 'ARC-1'): Answer {
  const blocker = { id: 'B-1', problem: `Overclaims, in round ${job.round}.`, records: [record] };
  if (job.role !== 'record-judge') return { ...soundAnswer(job), blockers: [blocker] };
  const verdicts = job.checklist.judge.map((id) => ({ record: id, verdict: id === record ? 'blocked' : 'supported' }));
  return { ...soundAnswer(job), verdicts, blockers: [{ ...blocker, member }] };
}
