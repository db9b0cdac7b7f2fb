import { createHash } from 'node:crypto';
import { API_SUBJECTS, inboxOf } from '@landfall/contracts';
import { type AuthorizationRequest, encodeAuthorizationResponse, encodeUser } from '@nats-io/jwt';
import { openText, sealText } from '@landfall/platform';

const AGENTS_ACCOUNT = 'AGENTS';

/**
 * Signs agents' connections in to NATS. The user name that a connection is given is its own token, sealed. NATS shows
 * that name with each request, so the token is checked afresh every time, and no name can be forged or read.
 */
export class Issuer {
  private readonly key: Buffer;

  constructor(private readonly seed: string) {
    this.key = createHash('sha256').update(`user names ${seed}`).digest();
  }

  async admit({ user_nkey, server_id }: AuthorizationRequest, token: string): Promise<string> {
    const rights = { pub: { allow: [API_SUBJECTS], deny: [] }, sub: { allow: [`${inboxOf(token)}.>`], deny: [] } };
    const name = sealText(token, this.key).toString('base64url');
    const jwt = await encodeUser(name, user_nkey, this.seed, rights, { aud: AGENTS_ACCOUNT });
    return encodeAuthorizationResponse(user_nkey, server_id.id, this.seed, { jwt }, {});
  }

  turnAway({ user_nkey, server_id }: AuthorizationRequest, error: string): Promise<string> {
    return encodeAuthorizationResponse(user_nkey, server_id.id, this.seed, { error }, {});
  }

  /** The token behind a request, from what NATS says of its connection. */
  tokenIn(requestInfo: string): string | undefined {
    try {
      return openText(Buffer.from((JSON.parse(requestInfo) as { user: string }).user, 'base64url'), this.key);
    } catch {
      return undefined;
    }
  }
}
