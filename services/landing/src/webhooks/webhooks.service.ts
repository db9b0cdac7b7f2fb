import { randomBytes } from 'node:crypto';
import { type Outcome, refuse, step, succeed, type WebhookEvent } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Vault } from '../secrets/vault.service';
import type { Receiver } from './post';

export interface Webhook {
  id: string;
  repository: string;
  origin: string;
  events: WebhookEvent[];
  /** Its address and its secret. */
  sealed: Buffer;
  error: string | null;
  addedBy: string;
  addedAt: Date;
}

/** Each one adds a row to the transaction of every landing. */
const MOST_WEBHOOKS = 20;

@Injectable()
export class Webhooks {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async add(
    { repository, url, events }: { repository: string; url: string; events: WebhookEvent[] },
    by: string,
  ): Promise<Outcome<{ webhook: Webhook; secret: string }>> {
    const id = `wh_${randomBytes(6).toString('hex')}`;
    const receiver: Receiver = { url, secret: `whsec_${randomBytes(32).toString('base64')}` };
    const sealed = this.vault.seal(JSON.stringify(receiver), purposeOf({ repository, id }));
    if (!sealed.ok) return sealed;
    const [webhook] = await this.database.sql<Webhook>`
      INSERT INTO webhooks (id, repository, origin, events, sealed, added_by)
      SELECT ${id}, ${repository}, ${new URL(url).origin}, ${[...new Set(events)]}, ${sealed.data}, ${by}
      WHERE (SELECT count(*) FROM webhooks WHERE repository = ${repository}) < ${MOST_WEBHOOKS} RETURNING *`;
    if (webhook) return succeed({ webhook, secret: receiver.secret });
    return refuse('limit_exceeded', `A repository may have ${MOST_WEBHOOKS} webhooks. Nothing was changed.`, [
      step(['admin', 'webhook', 'list', '--repo', repository], 'to find one to remove'),
    ]);
  }

  async find(repository: string, id: string): Promise<Outcome<Webhook>> {
    const [webhook] = await this.database.sql<Webhook>`
      SELECT * FROM webhooks WHERE repository = ${repository} AND id = ${id}`;
    if (webhook) return succeed(webhook);
    return refuse('not_found', `${repository} has no webhook ${id}.`, [
      step(['admin', 'webhook', 'list', '--repo', repository], 'for their ids'),
    ]);
  }

  /** Nothing if this replica's key does not open it. */
  receiverOf(webhook: Webhook): Receiver | undefined {
    const opened = this.vault.open(webhook.sealed, purposeOf(webhook));
    return opened === undefined ? undefined : (JSON.parse(opened) as Receiver);
  }
}

function purposeOf({ repository, id }: Pick<Webhook, 'repository' | 'id'>): string[] {
  return ['webhook', repository, id];
}
