import type { Details } from '@landfall/contracts';
import { count, errorCodes, type NextStep, type Outcome, type Refusal, resultOf } from '@landfall/contracts/plain';
import { questionLines } from '../judgments/questions';
import { jobLines } from './jobs';
import { indented, marks, paint, quoted, table } from './style';
import { defused, linesOf, plainJson, plainLine, plainText } from './text';

/** An outcome, and how to put its data to a person. */
export type Reply = Outcome<unknown> & { view?: () => string[] };

const PATHS_SHOWN = 20;
const OUTPUT_LINES_SHOWN = 60;

export function shown<Data>(outcome: Outcome<Data>, view: (data: Data) => string[]): Reply {
  return outcome.ok ? { ...outcome, view: () => view(defused(outcome.data)) } : outcome;
}

/** A word on what is happening, which is no part of the result. */
export function say(text: string): void {
  process.stderr.write(`${paint.dim(plainText(text))}\n`);
}

export function exitCodeOf(reply: Reply): number {
  if (reply.ok) return 0;
  if (reply.data.exit_code !== undefined) return reply.data.exit_code;
  // A newer server may refuse with a code that this version has never heard of.
  return Object.hasOwn(errorCodes, reply.error.code) ? errorCodes[reply.error.code].exit : 1;
}

export function jsonOf(verb: string, reply: Reply): string {
  return plainJson({ ...resultOf(verb, reply), verb });
}

export function textOf(reply: Reply): string {
  // The child has spoken for itself.
  if (!reply.ok && reply.error.code === 'command_failed') return '';
  const blocks = [reply.view?.() ?? [], reply.ok ? [] : refusalLines(defused(reply)), nextLines(defused(reply.next))];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function refusalLines({ error, data }: Refusal): string[] {
  const [first, ...rest] = linesOf(error.message);
  const mark = error.code === 'pending' || error.code.startsWith('awaiting_') ? marks.waiting : marks.bad;
  return [
    `${mark} ${first} ${paint.dim(`[${error.code}]`)}`,
    ...indented(rest),
    ...pathLines(data.paths ?? []),
    ...indented(data.faults?.map(({ at, problem }) => plainLine(`${at}: ${problem}`)) ?? []),
    ...jobLines(data.jobs ?? data.progress?.jobs ?? []),
    ...outputLines(data.failure),
    ...questionLines(data.integration_judgment?.checkpoints ?? data.checkpoints ?? []),
  ];
}

function pathLines(paths: string[]): string[] {
  const more = paths.length > PATHS_SHOWN ? [paint.dim(`and ${paths.length - PATHS_SHOWN} more`)] : [];
  return indented([...table(paths.slice(0, PATHS_SHOWN).map((path) => [paint.yellow(path)])), ...more]);
}

function outputLines(failure: Details['failure']): string[] {
  if (!failure?.output.trim()) return [];
  const lines = linesOf(failure.output.trimEnd());
  const cut = lines.length > OUTPUT_LINES_SHOWN;
  const title = cut
    ? `The last ${count(OUTPUT_LINES_SHOWN, 'line')} of ${failure.job} (all of it: landfall logs --run ${failure.run})`
    : `Output of ${failure.job}`;
  return ['', ...indented([paint.dim(title), ...quoted(lines.slice(-OUTPUT_LINES_SHOWN))])];
}

function nextLines(next: NextStep[]): string[] {
  return table(next.map(({ command, why }) => [`${paint.dim('→')} ${paint.cyan(command)}`, paint.dim(why)]));
}
