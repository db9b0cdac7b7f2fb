import { transform } from '@swc/core';
import type { OnLoadResult, Plugin } from 'esbuild';
import { readFile } from 'node:fs/promises';

const DECORATOR = /(^|[\s(])@[A-Za-z]\w*[(.\s]/;

/** Nest and TypeORM read the types of what is decorated. swc records them, as `.swcrc` asks, and esbuild cannot. */
export const decorators: Plugin = {
  name: 'decorators',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => compileDecorators(await readFile(path, 'utf8'), path));
  },
};

/** Nothing, if the source has none. */
export async function compileDecorators(source: string, path: string): Promise<OnLoadResult | undefined> {
  if (!DECORATOR.test(source)) return undefined;
  return { contents: (await transform(source, { filename: path })).code, loader: 'js' };
}
