import { type Actor, hasRole, reaches, type Refusal, refuse, step } from '@landfall/contracts';

/** It rests on the token alone, so it reads the same whether or not there is such a repository. */
export function refuseUnlessViewer(reader: Actor | null, repository?: string): Refusal | undefined {
  const login = [step(['login', 'URL'], "with a viewer's token for the repository")];
  if (!reader) return refuse('unauthenticated', 'Reviews are private, and the request carries no token.', login);
  if (hasRole(reader, 'viewer') && (repository === undefined || reaches(reader, repository))) return undefined;
  return refuse(
    'forbidden',
    `The token of ${reader.name} may not read the reviews of ${repository ?? 'any repository'}.`,
    login,
  );
}
