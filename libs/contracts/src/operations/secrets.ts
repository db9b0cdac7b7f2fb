import { z } from 'zod';
import { prose, timestamp, variableName } from '../names';
import { SECRET_BYTES } from '../plain/wire';
import { inRepository, type Operation, page, paged } from './operation';

const secretView = z.object({ name: z.string(), set_by: z.string(), set_at: timestamp });
export type SecretView = z.infer<typeof secretView>;

const byAdmin = { service: 'landing', role: 'admin' } as const;
const onSecret = inRepository.extend({ name: variableName });

/** No operation gives a secret back, but for the claim of a job that is to have it. */
export const secretOperations = {
  'admin.secrets': {
    summary: "List the names of a repository's secrets",
    ...byAdmin,
    effect: 'read',
    input: inRepository.extend(paged),
    output: z.object({ secrets: z.array(secretView), ...page }),
  },
  'admin.secrets.set': {
    summary: "Store a secret, encrypted, for the jobs that the trunk's configuration gives it to",
    ...byAdmin,
    effect: 'mutation',
    input: onSecret.extend({
      secret: prose(SECRET_BYTES)
        .min(1, 'must not be empty')
        .refine((text) => Buffer.byteLength(text) <= SECRET_BYTES, `must be at most ${SECRET_BYTES} bytes`),
    }),
    output: secretView,
  },
  'admin.secrets.remove': {
    summary: 'Delete a secret. A job that is given it waits until it is set again',
    ...byAdmin,
    effect: 'mutation',
    input: onSecret,
    output: secretView,
  },
} as const satisfies Record<string, Operation>;
