import { z } from 'zod';
import { label, plainName } from './names';

export const role = z.enum(['viewer', 'agent', 'owner', 'issuer', 'admin', 'runner']);
export type Role = z.infer<typeof role>;

const includedRoles: Record<Role, Role[]> = {
  viewer: ['viewer'],
  agent: ['viewer', 'agent'],
  owner: ['viewer', 'agent', 'owner'],
  issuer: ['issuer'],
  admin: ['viewer', 'agent', 'owner', 'issuer', 'admin'],
  runner: ['runner'],
};

/** Who is calling, as the gateway read it from their token. `repositories` is null for all of them. */
export const actor = z.object({ name: label, role, repositories: z.array(plainName).nullable() });
export type Actor = z.infer<typeof actor>;

export function hasRole(who: Actor, needed: Role): boolean {
  return includedRoles[who.role].includes(needed);
}

export function reaches(who: Actor, repository: string): boolean {
  return who.repositories === null || who.repositories.includes(repository);
}

/** Whether all of a scope lies within the actor's own. */
export function covers(who: Actor, repositories: string[] | null): boolean {
  return repositories?.every((repository) => reaches(who, repository)) ?? who.repositories === null;
}
