import { build, type Plugin } from 'esbuild';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { replace } from './bundle';
import { licenceNotices } from './licences';

const root = join(import.meta.dirname, '../..');

/** The contracts import Node's modules for functions that the console never calls, and that are left out with them. */
const unusedBuiltins: Plugin = {
  name: 'unused-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false }));
  },
};

/** Writes the folder `dist/console`, which a gateway serves from beside its own bundle. */
export async function bundleConsole(): Promise<void> {
  const outdir = join(root, 'dist/console');
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((file) => `libs/console/src/${file}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    plugins: [unusedBuiltins],
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  await mkdir(outdir, { recursive: true });
  await replace(join(outdir, 'licences.txt'), await licenceNotices(root, Object.keys(metafile.inputs)), 0o644);
  for (const { path, text } of outputFiles) await replace(path, text, 0o644);
}
