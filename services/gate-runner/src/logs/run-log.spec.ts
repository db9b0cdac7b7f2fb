import { OUTPUT_TAIL_LENGTH } from '@landfall/contracts';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { RunLog } from './run-log';

function logOf(endBytes: number, chunks: (string | Buffer)[]): RunLog {
  const log = new RunLog(endBytes);
  chunks.forEach((chunk) => log.write(Buffer.from(chunk)));
  return log;
}

const textOf = (log: RunLog) => Buffer.concat(log.pieces()).toString();

function abridged(whole: string, endBytes: number): string {
  const omitted = whole.length - 2 * endBytes;
  if (omitted <= 0) return whole;
  return `${whole.slice(0, endBytes)}\nlandfall: ${omitted} bytes of output are left out here\n${whole.slice(-endBytes)}`;
}

describe('a log', () => {
  const limits = fc.integer({ min: 1, max: 30 });
  const chunks = fc.array(fc.string({ maxLength: 40 }));

  it('keeps its start and its end, however the output was cut up', () => {
    fc.assert(
      fc.property(limits, chunks, (limit, written) => {
        expect(textOf(logOf(limit, written))).toBe(abridged(written.join(''), limit));
      }),
    );
  });

  it('takes in another as if it had been written there', () => {
    fc.assert(
      fc.property(limits, chunks, chunks, (limit, first, second) => {
        const [joined, direct] = [logOf(limit, first), logOf(limit, [...first, ...second])];
        joined.append(logOf(limit, second));
        expect([textOf(joined), joined.output()]).toEqual([textOf(direct), direct.output()]);
      }),
    );
  });

  it('joins a character that came in two pieces', () => {
    const bytes = Buffer.from('é');
    expect(logOf(10, [bytes.subarray(0, 1), bytes.subarray(1)]).output()).toEqual({ tail: 'é', length: 1 });
  });

  it('has a tail that can be stored as text', () => {
    const { tail, length } = logOf(10, ['😀'.repeat(OUTPUT_TAIL_LENGTH), '\0']).output();
    expect([tail.length, length]).toEqual([OUTPUT_TAIL_LENGTH, 2 * OUTPUT_TAIL_LENGTH + 1]);
    expect(tail).toMatch(/^\uFFFD😀+\uFFFD$/u);
  });

  it('needs storing only once it is longer than its tail', () => {
    const full = 'x'.repeat(OUTPUT_TAIL_LENGTH);
    expect([logOf(10, [full]).outgrowsTail, logOf(10, [full, 'x']).outgrowsTail]).toEqual([false, true]);
  });
});
