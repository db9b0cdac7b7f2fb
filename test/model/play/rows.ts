import type { Question } from '@landfall/contracts';
import type { Subject } from '../oracle/ledger';

export function withRow(plan: string, row: number, note: string): string {
  return plan.replace(new RegExp(`^Row ${row}\\b.*`, 'm'), `Row ${row}, ${note}`);
}

/** A judge is shown the file as it would be, and a diff. Putting back the rows that the diff removes gives the rest. */
export function subjectShown(file: string, [question]: Question[]): Subject {
  const after = file.trimEnd();
  const rows = after.split('\n');
  for (const [, text = '', row] of question?.diff.matchAll(/^-(Row (\d+).*)/gm) ?? []) rows[Number(row)] = text;
  return { before: rows.join('\n'), after };
}
