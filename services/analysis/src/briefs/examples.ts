import { PREFIXES, type WorkerRole } from '@landfall/contracts';
import type { Answer } from '../plan/answers';
import { isJudge, loopOf, type Step } from '../plan/step';

type Examples = { [Role in WorkerRole]: Answer<Role> };

const retry = { path: 'src/mailer.ts', from: 41, to: 52, words: 'for (let attempt = 0' };
const summary = 'I opened each cited range, and followed the callers wherever a record says always or never.';
const lesson = {
  answer: 'Retry only what is safe to repeat.',
  points: [
    { title: 'Retries need a key', text: 'The mailer repeats a send that may have arrived.', cites: ['A:OPS-1'] },
  ],
  limits: ['The review ran no code, so it cannot say how often this happens.'],
};

const EXAMPLES: Examples = {
  scope: {
    disposition: 'in-scope',
    reason: 'It is the whole source of one program.',
    subject: 'A service that sends mail from a queue. It starts in src/main.ts.',
    areas: [{ path: 'src/mailer.ts', about: 'Sending, and what happens when a send fails' }],
    excluded: [{ path: 'vendor', about: 'A copy of a library' }],
  },
  analyst: {
    coverage: 'I read all of src, skimmed the tests, and did not open vendor.',
    records: [
      {
        id: 'OPS-1',
        kind: 'route',
        status: 'wired',
        fault: true,
        title: 'A send that times out is repeated',
        statement:
          '`send` tries three times after any error. After a timeout the first mail may have arrived, so a reader can get two.',
        citations: [retry],
      },
      {
        id: 'OPS-2',
        kind: 'absence',
        status: 'absent',
        title: 'No key tells a repeated send from a new one',
        statement: 'I found nothing in src that gives the provider a key by which to drop a repeat.',
        citations: [],
        searched: [{ pattern: 'idempoten|dedup|message.?id', under: 'src' }],
      },
    ],
  },
  reconciler: {
    summary: 'I compared the records that cite the same files. They agree except on retries.',
    entries: [
      { kind: 'qualified', id: 'REC-1', record: 'OPS-1', text: 'Bulk mail is not repeated, as API-4 shows.' },
      { kind: 'superseded', id: 'REC-2', record: 'API-2', by: ['OPS-1'], text: 'OPS-1 traces the same route further.' },
      {
        kind: 'conflict',
        id: 'REC-3',
        records: ['OPS-3', 'API-5'],
        text: 'They differ on the default, which a library sets.',
      },
    ],
  },
  'record-judge': {
    summary,
    verdicts: [
      { record: 'OPS-1', verdict: 'blocked' },
      { record: 'OPS-2', verdict: 'limited' },
      { record: 'API-1', verdict: 'supported' },
    ],
    blockers: [
      {
        id: 'B-1',
        member: 'operations',
        records: ['OPS-1'],
        problem: 'It says after any error, but a refusal leaves the loop.',
        citations: [retry],
      },
    ],
    limits: [
      { id: 'LIM-1', records: ['OPS-2'], text: "The provider's library may add a key, and is not in the source." },
    ],
  },
  'profile-author': {
    values: [
      { axis: 'delivery', value: 'at-least-once', text: 'A send is repeated, with no key.', cites: ['OPS-1', 'OPS-2'] },
    ],
  },
  'profile-judge': {
    summary,
    blockers: [
      { id: 'B-1', records: ['OPS-1'], problem: 'delivery: OPS-1 gives up after three tries, so mail can be lost.' },
    ],
    limits: [
      { id: `${PREFIXES['profile-verification']}-1`, records: [], text: 'No value of the axis storage fits well.' },
    ],
  },
  'synthesis-author': {
    title: 'A small mailer that can send twice',
    description: {
      text: 'It sends queued mail through one provider, and repeats a send that fails.',
      cites: ['API-1', 'OPS-1'],
    },
    findings: [
      {
        title: 'A timeout can send a mail twice',
        severity: 'medium',
        text: 'A send is repeated with no key.',
        cites: ['OPS-1', 'OPS-2'],
      },
    ],
    sections: [
      { heading: 'How a mail is sent', claims: [{ text: 'One worker drains the queue in order.', cites: ['API-1'] }] },
    ],
    limitations: [{ text: "The provider's library was not read, and may drop repeats itself.", cites: ['LIM-1'] }],
  },
  'synthesis-judge': {
    summary,
    blockers: [{ id: 'B-1', records: ['API-1'], problem: 'Section 1, claim 1 says in order, which API-1 does not.' }],
    limits: [],
    record_faults: [
      {
        record: 'OPS-1',
        problem: 'It says three tries, and the loop makes four.',
        misleading: false,
        citations: [retry],
      },
    ],
  },
  transfer: lesson,
  landscape: lesson,
};

export function exampleFor(step: Step): object {
  const example = EXAMPLES[step.role];
  if (step.round === 1 || !loopOf(step)) return example;
  if (isJudge(step)) return { ...example, lifted: [] };
  const answers = [{ blocker: 'B-1', outcome: 'corrected', reason: 'It now says which errors are repeated.' }];
  if (step.role !== 'reconciler') return { ...example, answers };
  return { ...example, close: [{ id: 'REC-4', reason: 'The corrected OPS-1 says this itself.' }], answers: [] };
}
