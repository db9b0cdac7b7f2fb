import { count, shortId } from '@landfall/contracts/plain';
import { nameOf, runningLine } from '../journal/running';
import { linesOfDecision } from '../judgments/inbox';
import { stateOf } from '../repository/fleet';
import { noticeLines, paint, table } from '../terminal/style';
import { defused } from '../terminal/text';
import type { Row, Survey } from './survey';

export function titleLines(survey: Survey): string[] {
  const { repository = 'This clone', trunk, notices, rows } = defused(survey);
  const waiting = rows.filter(({ decision }) => decision).length;
  const facts = [
    paint.bold(repository),
    trunk && `${trunk.branch} at ${shortId(trunk.commit)}`,
    count(rows.length, 'effort'),
    waiting > 0 && paint.yellow(`${count(waiting, 'decision')} for you`),
  ];
  const advice = rows.length === 0 ? [paint.dim('Make an effort with: landfall start NAME')] : [];
  return [facts.filter(Boolean).join(' · '), ...noticeLines(notices), ...advice];
}

/** One aligned line for each row. */
export function rowLabels(rows: Row[]): string[] {
  return table(
    defused(rows).map(({ effort, view, decision, running }) => [
      effort,
      view?.agent ?? '-',
      decision ? paint.yellow(`needs your ${decision.kind}`) : view ? stateOf(view).trim() : 'worktree only',
      [...new Set(running.map(nameOf))].join(', '),
    ]),
  );
}

export function detailLines(row: Row): string[] {
  const { effort, view, path, decision, running } = defused(row);
  const facts = [
    ['checkout', path ?? 'not on this machine'],
    ...(view?.submission && !decision ? [['submission', view.submission.summary]] : []),
    ...running.map((entry, at) => [at === 0 ? 'running' : '', runningLine(entry)]),
  ];
  return [
    ...(decision
      ? linesOfDecision(decision)
      : [paint.bold(effort) + (view ? ` · ${view.agent} · ${stateOf(view)}` : '')]),
    ...table(facts.map(([name, value = '']) => [paint.dim(name), value])),
  ];
}
