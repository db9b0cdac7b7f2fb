import { type Actor, hasRole, type Operation, withoutCredentials } from '@landfall/contracts';
import type { z } from 'zod';

/** What the audit log keeps of a call, before anyone knows how it will end. */
export interface Attempt {
  repositories: string[] | null;
  input: Record<string, unknown>;
  relayed: boolean;
}

/** Going by names errs towards hiding, and covers an operation whose author never thought of this log. */
const CONFIDENTIAL = /secret|token|password|key|credential|composition|receipt|lease|claim/i;
const HIDDEN = '[hidden]';
const LONGEST_TEXT = 2000;
const MOST_BYTES = 100_000;

/** The fields of a body that the operation declares and can read. The rest could be anything, a secret included. */
export function declaredIn({ input }: Operation, body: unknown): Record<string, unknown> {
  const given = new Map<string, unknown>(Object.entries(typeof body === 'object' && body ? body : {}));
  const read = Object.entries<z.ZodType>(input.shape).flatMap(([field, schema]): [string, unknown][] => {
    const parsed = given.has(field) ? schema.safeParse(given.get(field)) : undefined;
    return parsed?.success ? [[field, parsed.data]] : [];
  });
  return Object.fromEntries(read);
}

/**
 * Whether a call belongs in the log, judged from its declaration alone: whatever is asked of a privileged operation
 * other than a read that is allowed, any change that an owner or an admin makes, and any word given for an owner.
 */
export function isAudited(operation: Operation, actor: Actor, body: unknown, allowed: boolean): boolean {
  const { role, effect } = operation;
  const privileged = role === 'owner' || role === 'issuer' || role === 'admin';
  if (privileged) return effect !== 'read' || !allowed;
  return (effect === 'mutation' && hasRole(actor, 'owner')) || confirms(body);
}

export function attemptOf(operation: Operation, actor: Actor, input: Record<string, unknown>): Attempt {
  const { repository, repositories } = input as { repository?: string; repositories?: string[] };
  const named = repository === undefined ? repositories : [repository];
  let room = MOST_BYTES;
  const fields = Object.entries(input).map(([field, value]): [string, unknown] => {
    const shown = fitToKeep(field, value);
    const bytes = Buffer.byteLength(JSON.stringify(shown ?? null));
    if (bytes > room) return [field, '[too long]'];
    room -= bytes;
    return [field, shown];
  });
  return {
    repositories: named ?? (operation.serverWide ? null : actor.repositories),
    input: Object.fromEntries(fields),
    relayed: confirms(input) && !hasRole(actor, 'owner'),
  };
}

/** The few fields of a result that say what it was about. */
export function namesIn(data: unknown): Record<string, string> {
  const fields = new Map<string, unknown>(Object.entries(data ?? {}));
  return Object.fromEntries(
    ['id', 'name', 'effort', 'commit'].flatMap((field) => {
      const value = fields.get(field);
      return typeof value === 'string' ? [[field, value]] : [];
    }),
  );
}

function confirms(body: unknown): boolean {
  return (body as { confirmed?: unknown } | null | undefined)?.confirmed === true;
}

function fitToKeep(field: string, value: unknown): unknown {
  if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) return value;
  if (CONFIDENTIAL.test(field)) return HIDDEN;
  // The path of an address to call back is often all the secret that it has.
  if (typeof value === 'string') return field === 'url' ? (URL.parse(value)?.origin ?? HIDDEN) : plain(value);
  if (Array.isArray(value)) return value.map((each) => fitToKeep(field, each));
  return Object.fromEntries(Object.entries(value).map(([inner, each]) => [plain(inner), fitToKeep(inner, each)]));
}

function plain(text: string): string {
  return withoutCredentials(text).slice(0, LONGEST_TEXT).toWellFormed().replaceAll('\0', '\uFFFD');
}
