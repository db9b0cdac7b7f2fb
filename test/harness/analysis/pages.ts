import type { Fleet } from '../fleet';

/** A page of the repository's reviews, as its agent reads it. */
export function pageOf({ deployment, repository, api }: Fleet, path: string): Promise<Response> {
  return fetch(`${deployment.url}/reviews/${repository}/${path}`, {
    headers: { authorization: `Bearer ${api.login.token}` },
  });
}
