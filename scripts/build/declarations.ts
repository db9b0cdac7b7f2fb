// Writes the types of `landfall/client`.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { generateDtsBundle } from 'dts-bundle-generator';

const root = join(import.meta.dirname, '../..');

// This is slow, and only a package needs it. The install that the demo and the tests begin with makes no package.
if (!process.env.LANDFALL_INSTALLING) {
  const declarations = generateDtsBundle(
    [{ filePath: join(root, 'libs/client/src/index.ts'), output: { exportReferencedTypes: false, noBanner: true } }],
    { preferredConfigPath: join(root, 'tsconfig.json'), followSymlinks: false },
  );
  await writeFile(join(root, 'dist/client.d.ts'), ['/// <reference types="node" />', ...declarations].join('\n'));
}
