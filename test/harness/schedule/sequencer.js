import JestSequencer from '@jest/test-sequencer';
import { relative } from 'node:path';

/** @typedef {Parameters<JestSequencer['cacheResults']>[0][number]} Test */

/** jest's own first guess at a file's time is its size, but volumes and models are short and slow. */
const SLOWEST_FIRST = [/^test\/volumes\//, /^test\/(model|bench)\//, /^test\//, /./];

/** @type {(test: Test) => number} */
const rankOf = ({ path, context }) =>
  SLOWEST_FIRST.findIndex((kind) => kind.test(relative(context.config.rootDir, path)));

/** Starts slow files early, so that the run does not end with one of them on one core. */
export default class Sequencer extends JestSequencer {
  /**
   * @override
   * @param {Test[]} tests
   */
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
