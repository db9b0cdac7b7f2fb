import { z } from 'zod';
import { limits } from '../limits';
import { label, plainName, timestamp } from '../names';
import { actor, role } from '../roles';
import { nothing, type Operation, page, paged } from './operation';

const DAY_MS = 86_400_000;

const tokenView = actor.extend({ id: z.uuid(), expires_at: timestamp.nullable(), revoked: z.boolean() });
export type TokenView = z.infer<typeof tokenView>;

export const tokenOperations = {
  whoami: {
    summary: "Read this token's name, role and scope, and the server's limits",
    service: 'gateway',
    role: null,
    effect: 'read',
    input: nothing,
    output: actor.extend({ limits }),
  },
  'admin.tokens': {
    summary: 'List the tokens',
    service: 'gateway',
    role: 'admin',
    effect: 'read',
    input: z.strictObject(paged),
    output: z.object({ tokens: z.array(tokenView), ...page }),
  },
  'admin.tokens.create': {
    summary: 'Make a token. Its secret is shown once. An issuer makes only agents’ tokens',
    service: 'gateway',
    role: 'issuer',
    effect: 'mutation',
    input: z.strictObject({
      name: label,
      role,
      /** Defaults to the scope of the token that asks, and cannot be wider. */
      repositories: z.array(plainName).min(1).max(200).optional(),
      /** Defaults to 90 days. From an issuer it defaults to one day, and is at most seven. */
      ttl_ms: z
        .number()
        .positive()
        .max(3650 * DAY_MS)
        .optional(),
    }),
    output: tokenView.extend({ token: z.string() }),
  },
  'admin.tokens.revoke': {
    summary: 'Revoke a token',
    service: 'gateway',
    role: 'admin',
    effect: 'mutation',
    input: z.strictObject({ id: z.uuid() }),
    output: tokenView,
  },
} as const satisfies Record<string, Operation>;
