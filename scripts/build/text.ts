import type { Plugin } from 'esbuild';
import { readFile } from 'node:fs/promises';

/** `import text from './file?text'` is that file's text. The standard `with { type: 'text' }` is refused by jest. */
export const textImports: Plugin = {
  name: 'text-imports',
  setup(build) {
    build.onLoad({ filter: /./, namespace: 'file' }, async ({ path, suffix }) =>
      suffix === '?text' ? { contents: await readFile(path), loader: 'text' } : undefined,
    );
  },
};
