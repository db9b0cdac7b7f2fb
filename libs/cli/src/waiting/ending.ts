import type { Landed, Proven } from '@landfall/contracts';
import { shortId } from '@landfall/contracts/plain';
import { adviceLines } from '../judgments/questions';
import { jobLines } from '../terminal/jobs';
import { headline, paint } from '../terminal/style';

export function endingLines(ending: Proven | Landed): string[] {
  return [headline(sentenceOf(ending)), ...jobLines(ending.jobs), ...adviceLines(ending.advice)];
}

function sentenceOf({ operation, effort, commit }: Proven | Landed): string {
  if (commit === null) return `${paint.bold(effort)} changes nothing on the trunk, so it needed no commit.`;
  if (operation === 'done') return `Proved ${paint.bold(effort)} at ${shortId(commit)}`;
  return `Landed ${paint.bold(effort)} as ${shortId(commit)}`;
}
