import { UnusableBackupError } from '@landfall/backups';
import { timestamp } from '@landfall/contracts';
import { z } from 'zod';

export const FORMAT = 1;

const table = z.object({ name: z.string(), columns: z.array(z.object({ name: z.string(), type: z.string() })) });
export type Table = z.infer<typeof table>;

const schema = z.object({
  name: z.string(),
  /** In the order in which they were run. */
  migrations: z.array(z.string()),
  tables: z.array(table),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^-?\d+$/) })),
});
export type SchemaManifest = z.infer<typeof schema>;

const manifest = z.object({ format: z.literal(FORMAT), taken_at: timestamp, schemas: z.array(schema) });
export type Manifest = z.infer<typeof manifest>;

export function readManifest(value: unknown): Manifest {
  const { data: later } = z.object({ format: z.number().gt(FORMAT) }).safeParse(value);
  if (later) throw new UnusableBackupError(`it has format ${later.format}, from a later release. Upgrade this server`);
  return readAs(manifest, value, 'manifest');
}

export function readAs<Value>(shape: z.ZodType<Value>, value: unknown, what: string): Value {
  const parsed = shape.safeParse(value);
  if (!parsed.success) throw new UnusableBackupError(`it has no ${what} that this release can read`);
  return parsed.data;
}
