// Writes the types of `landfall/client`.
import { cp, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { generateDtsBundle } from 'dts-bundle-generator';

const root = join(import.meta.dirname, '../..');

const [declarations = ''] = generateDtsBundle(
  [{ filePath: join(root, 'libs/client/src/index.ts'), output: { exportReferencedTypes: false, noBanner: true } }],
  { preferredConfigPath: join(root, 'tsconfig.json'), followSymlinks: false },
);
const selfContained = declarations.replace("from 'zod'", "from './zod/index.js'");
await writeFile(join(root, 'dist/client.d.ts'), `/// <reference types="node" />\n${selfContained}`);

// The types are inferred from zod's. With zod as a dependency, a global install from git failed inside npm.
const zod = join(root, 'node_modules/zod');
const isTypeOrLicence = (path: string): boolean =>
  path === zod || (path !== join(zod, 'src') && (path.endsWith('.d.ts') || extname(path) === ''));
await cp(zod, join(root, 'dist/zod'), { recursive: true, filter: isTypeOrLicence });
