import type { Checklist, Job } from '@landfall/contracts';
import { count, type Outcome, step, succeed } from '@landfall/contracts/plain';
import type { Server } from '../server/server';

const CHECKLIST: Record<keyof Checklist, string> = {
  judge: 'Give a verdict on',
  answer: 'Answer',
  cite: 'Cite',
  keep: 'State again, or lift,',
};

/** A job as one document. `reaching` says how this driver's worker reads the source and gives its answer. */
export function jobText(job: Job, reaching: string, inputs: string): string {
  const checklist = Object.entries(CHECKLIST).flatMap(([key, duty]) => {
    const ids = job.checklist[key as keyof Checklist];
    return ids.length > 0 ? [`- ${duty} each of: ${ids.join(', ')}`] : [];
  });
  const parts = [
    job.instructions,
    ...(checklist.length > 0 ? [`# Checklist\n\n${checklist.join('\n')}`] : []),
    `# The answer's schema\n\n${JSON.stringify(job.schema)}`,
    `# An example of its form\n\n${JSON.stringify(job.example)}`,
    `# How to work\n\n${reaching}`,
    `# Inputs\n\n${inputs}`,
  ];
  return `${parts.join('\n\n')}\n`;
}

/** How a fleet's agent does a job with the CLI. */
export function commandsFor({ id, commit, lease, attempts_left }: Job): string {
  const line = (words: string[], why: string): string => `    ${step(['analysis', ...words], why).command}   # ${why}`;
  const reading = [
    line(['ls', id, 'FOLDER'], 'add --deep for every file below it'),
    line(['search', id, 'PATTERN'], 'a POSIX extended regular expression, in any case; add --under PATH'),
    line(['read', id, 'PATH'], 'with line numbers; add --from N and --lines N'),
  ];
  return [
    ...(commit
      ? [
          'Read the source only with these commands, and not from any checkout, which may differ from it.',
          '',
          ...reading,
          '',
        ]
      : []),
    `Write your answer to a file. Checking it is free, and you may submit it ${count(attempts_left, 'time')}.`,
    '',
    line(['submit', id, '--file', 'FILE', '--check'], 'lists every fault'),
    line(['submit', id, '--file', 'FILE'], "add --model NAME, if you know your model's"),
    line(['release', id], 'if you cannot do it'),
    '',
    `Each of these renews your lease. After ${Math.round(lease.ms / 60_000)} minutes without one, another worker may take the job.`,
  ].join('\n');
}

/** Each input as far as the job holds it, and how to go on. */
export function firstPages({ id, inputs }: Job): string {
  return inputs
    .map(({ name, about, text, lines, next }) => {
      const rest = step(['analysis', 'read', id, '--input', name, '--from', String(next)], '').command;
      return `===== ${name}: ${about} (${count(lines, 'line')})\n${text}${next === null ? '' : `[To read on: ${rest}]\n`}`;
    })
    .join('\n');
}

/** The job, with the rest of every input fetched. */
export async function withWholeInputs(server: Server, job: Job): Promise<Outcome<Job>> {
  const inputs: Job['inputs'] = [];
  for (const input of job.inputs) {
    let { text, next } = input;
    while (next !== null) {
      const page = await server.call('analysis.read', { job: job.id, input: input.name, from: next });
      if (!page.ok) return page;
      text += page.data.text;
      next = page.data.next;
    }
    inputs.push({ ...input, text, next });
  }
  return succeed({ ...job, inputs });
}
