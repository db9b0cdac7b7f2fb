import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Masking } from './masking';

function masked(secrets: string[], output: string, cuts: number[] = []): string {
  const [bytes, passed] = [Buffer.from(output), [] as Buffer[]];
  const masking = new Masking(secrets, (chunk) => passed.push(chunk));
  const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  edges.slice(1).forEach((edge, at) => masking.write(bytes.subarray(edges[at], edge)));
  masking.end();
  return Buffer.concat(passed).toString();
}

test.each([
  [['hunter2'], 'a hunter2, a hunter', 'a ***, a hunter'],
  [['abcd', 'cdef'], 'abcdef.', '***.'],
  [['first long line\n}\nsecond long line'], '  second long line\r\n}', '  ***\r\n}'],
  [['p"ss w/rd'], 'p\\"ss w/rd p%22ss%20w%2Frd cCJzcyB3L3Jk', '*** *** ***'],
])('masks %j in %j', (secrets, output, expected) => {
  expect(masked(secrets, output)).toBe(expected);
});

test('masks the same wherever the output is cut, even inside a character', () => {
  const text = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom('a', 'b', 'é'), minLength, maxLength, size: 'max' });

  fc.assert(
    fc.property(fc.array(text(1, 4), { maxLength: 3 }), text(0, 30), fc.array(fc.nat(40)), (secrets, output, cuts) => {
      const result = masked(
        secrets,
        output,
        cuts.map((cut) => Math.min(cut, Buffer.byteLength(output))),
      );
      expect(result).toBe(masked(secrets, output));
      for (const secret of secrets) expect(result).not.toContain(secret);
    }),
    { seed: 1, numRuns: 300 },
  );
});
