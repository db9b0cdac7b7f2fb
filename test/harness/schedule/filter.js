import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @type {(volume: string) => string[]} */
const storiesIn = (volume) =>
  [...readFileSync(volume, 'utf8').matchAll(/^await import\('(.+)'\);$/gm)].map(([, story]) =>
    join(volume, '..', `${story}.ts`),
  );

/**
 * Leaves out the files that a chosen volume is going to run.
 * @param {string[]} chosen
 */
function filter(chosen) {
  const bound = chosen.filter((path) => path.endsWith('.volume.ts')).flatMap(storiesIn);
  return { filtered: chosen.filter((path) => !bound.includes(path)) };
}

// jest loads a filter with `require`, and calls what that returns.
export { filter as 'module.exports' };
