import type { Checklist, Fault, Job, TextPage } from '../analysis';
import { type Outcome, succeed } from './outcome';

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

/** What a driver tells its worker about an answer that was sent back. */
export function faultsText(faults: Fault[]): string {
  const lines = faults.map(({ at, problem }) => `- ${at}: ${problem}`);
  return ['That answer was not accepted. Mend every one of these faults, and give all of it again.', ...lines].join(
    '\n',
  );
}

/** The job, with the rest of every input fetched. */
export async function withWholeInputs(
  job: Job,
  read: (page: { input: string; from: number }) => Promise<Outcome<TextPage>>,
): Promise<Outcome<Job>> {
  const inputs: Job['inputs'] = [];
  for (const input of job.inputs) {
    let { text, next } = input;
    while (next !== null) {
      const page = await read({ input: input.name, from: next });
      if (!page.ok) return page;
      text += page.data.text;
      next = page.data.next;
    }
    inputs.push({ ...input, text, next });
  }
  return succeed({ ...job, inputs });
}
