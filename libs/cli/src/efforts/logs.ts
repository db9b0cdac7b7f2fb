import { text } from 'node:stream/consumers';
import type { RunView } from '@landfall/contracts';
import { type Outcome, refuse, someOf, step, succeed } from '@landfall/contracts/plain';
import { findPlace, notAnEffort, type Place, type Remote } from '../checkout/place';
import { pause } from '../program/interruption';
import { jobLines } from '../terminal/jobs';
import { type Reply, shown } from '../terminal/reply';
import { paint } from '../terminal/style';
import { linesOf } from '../terminal/text';
import { hasEnded, LogTail } from './log-tail';

export interface LogsOptions {
  follow?: boolean;
  run?: number;
  json?: boolean;
}

const POLL_MS = 300;

export async function logs(job: string | undefined, options: LogsOptions): Promise<Reply> {
  const found = await findPlace();
  if (!found.ok) return found;
  const runs = new Map<number, RunView>();
  const tail = new LogTail();
  // With --json, standard output is kept for the result.
  const stream = options.json ? process.stderr : process.stdout;

  for (;;) {
    const wanted = options.run ? succeed({ numbers: [options.run], ended: false }) : await latestRuns(found.data, job);
    if (!wanted.ok) return wanted;
    for (const number of wanted.data.numbers.filter((each) => !hasEnded(runs.get(each)))) {
      const run = await readRun(found.data, number);
      if (!run.ok) return run;
      runs.set(number, run.data);
      if (options.follow) stream.write(tail.newsOf(run.data));
    }
    const over = wanted.data.ended || (options.run !== undefined && hasEnded(runs.get(options.run)));
    if (over || !options.follow) break;
    await pause(POLL_MS);
  }
  return shown(succeed({ runs: [...runs.values()] }), (data) => {
    if (data.runs.length === 0) return ['No job has run yet.'];
    return data.runs.flatMap((run) => [titleOf(run), ...(options.follow ? [] : linesOf(run.output))]);
  });
}

async function latestRuns(
  { server, repository, checkout }: Place,
  wanted: string | undefined,
): Promise<Outcome<{ numbers: number[]; ended: boolean }>> {
  if (checkout.branch === null) return notAnEffort('A detached HEAD');
  const listed = await server.call('logs', { repository, effort: checkout.branch });
  if (!listed.ok) return listed;
  const { ended, jobs: all } = listed.data;
  const jobs = all.filter(({ job }) => wanted === undefined || job === wanted);
  if (wanted !== undefined && jobs.length === 0 && all.length > 0) {
    const message = `The latest operation has no job ${wanted}. It has ${someOf(
      all.map(({ job }) => job),
      20,
    )}.`;
    return refuse('not_found', message, [step(['logs'], 'to see them all')]);
  }
  return succeed({ numbers: jobs.flatMap(({ run }) => run ?? []), ended });
}

async function readRun({ server, repository }: Remote, number: number): Promise<Outcome<RunView>> {
  const run = await server.call('run', { repository, run: number });
  if (!run.ok || run.data.log === null) return run;
  const whole = await server.download(run.data.log);
  return whole.ok ? succeed({ ...run.data, output: await text(whole.data) }) : whole;
}

function titleOf(run: RunView): string {
  return `${jobLines([{ ...run, reused: false }])
    .join('')
    .trimStart()}  ${paint.dim(`run ${run.run}`)}`;
}
