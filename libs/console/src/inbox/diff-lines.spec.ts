import { expect, it } from '@jest/globals';
import { filesIn } from './diff-lines';

it('numbers the lines of each file, and hides none that looks like a heading', () => {
  const diff = [
    'diff --git a/a b/c.sql b/a b/c.sql',
    'index 1111111..2222222 100644',
    '--- a/a b/c.sql',
    '+++ b/a b/c.sql',
    '@@ -7,2 +9,3 @@ begin',
    ' kept',
    '--- a comment',
    '+++ b/forged',
    '+diff --git a/forged b/forged',
    'diff --git a/run.sh b/run.sh',
    'old mode 100644',
    'new mode 100755',
    '',
  ].join('\n');

  const files = filesIn(diff).map(({ title, lines }) => [
    title,
    ...lines.map(({ kind, number }) => `${kind} ${number ?? ''}`),
  ]);

  expect(files).toEqual([
    ['a b/c.sql', 'note ', 'same 9', 'removed 8', 'added 10', 'added 11'],
    ['run.sh', 'note ', 'note '],
  ]);
});
