import type { Job } from '@landfall/contracts';
import { count, type Outcome, step, withWholeInputs } from '@landfall/contracts/plain';
import type { Server } from '../server/server';

/** How a fleet's agent does a job with the CLI. */
export function commandsFor({ id, commit, lease, attempts_left }: Job): string {
  const line = (words: string[], why: string): string => `    ${step(['analysis', ...words], why).command}   # ${why}`;
  const reading = [
    line(['ls', id, 'FOLDER'], 'add --deep for every file below it'),
    line(
      ['search', id, 'PATTERN'],
      'a POSIX extended regular expression, in any case, where \\b ends a word; add --under PATH or --except PATH',
    ),
    line(['read', id, 'PATH'], 'with line numbers; name several paths, or add --from N and --lines N'),
  ];
  return [
    ...(commit
      ? [
          'Read the source only with these commands, and not from any checkout, which may differ from it. Long output comes in pages, each ending with the command for the next.',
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

/** For a worker whose inputs are files, each under the name that `inputFile` gives it. */
export function inputFiles({ inputs }: Job, where: string): string {
  const listing = inputs.map(({ name, about, lines }) => `- ${inputFile(name)}: ${about} (${count(lines, 'line')})`);
  return `Read each of these files, ${where}, to its end.\n\n${listing.join('\n')}`;
}

export function inputFile(name: string): string {
  return `${name}.txt`;
}

export function wholeJob(server: Server, job: Job): Promise<Outcome<Job>> {
  return withWholeInputs(job, (page) => server.call('analysis.read', { job: job.id, ...page }));
}
