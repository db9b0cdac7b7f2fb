import type { DeliveryView } from '@landfall/contracts';
import { Database, log, Passes, Stopping } from '@landfall/platform';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { addToTotals } from '../metrics/totals';
import { type LandingSettings, SETTINGS } from '../settings';
import { type Message, PATIENCE_MS, post } from './post';
import { KEPT_FOR_MS, pauseAfter, TRIED_FOR_MS } from './retries';
import { type Webhook, Webhooks } from './webhooks.service';

export interface Delivery extends Message, Pick<DeliveryView, 'state' | 'attempts' | 'error'> {
  type: DeliveryView['type'];
  dueAt: Date;
}

/** A claim only puts a delivery off, so one whose replica dies is due again after this. */
const CLAIM_MS = 3 * PATIENCE_MS;

/** Makes the deliveries that are due. Each webhook has a pass of its own, which holds no connection while it waits. */
@Injectable()
export class Courier implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly rounds = new Passes('webhook', (id) => this.deliverNext(id));
  private readonly ticks = new Passes('due deliveries', () => this.tick());
  private readonly sweeps = new Passes('old deliveries', () => this.sweep());

  constructor(
    private readonly database: Database,
    private readonly webhooks: Webhooks,
    private readonly stopping: Stopping,
    @Inject(SETTINGS) private readonly settings: LandingSettings,
  ) {}

  onApplicationBootstrap(): void {
    this.ticks.every(this.settings.tickMs).wake();
    this.sweeps.every(10 * this.settings.graceMs).wake();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.ticks.stop(), this.sweeps.stop(), this.rounds.stop()]);
  }

  /** It is stored as failed until it arrives, so that nobody retries it. */
  async test(webhook: Webhook): Promise<{ id: string; error?: string }> {
    const [delivery] = (await this.database.sql<Delivery>`
      INSERT INTO deliveries (webhook, type, data, state, attempts)
      VALUES (${webhook.id}, 'webhook.test', ${{ repository: webhook.repository }}, 'failed', 1) RETURNING *`) as [
      Delivery,
    ];
    return { id: delivery.id, error: await this.attempt(webhook, delivery) };
  }

  private async tick(): Promise<void> {
    const due = await this.database.sql<{ id: string }>`
      SELECT id FROM webhooks
      WHERE (SELECT min(due_at) FROM deliveries WHERE webhook = webhooks.id AND state = 'pending') <= now()`;
    for (const { id } of due) this.rounds.wake(id);
  }

  private async deliverNext(id: string): Promise<void> {
    const [webhook] = await this.database.sql<Webhook>`SELECT * FROM webhooks WHERE id = ${id}`;
    if (!webhook) return;
    const [delivery] = await this.database.sql<Delivery>`
      UPDATE deliveries SET attempts = attempts + 1, due_at = now() + ${CLAIM_MS} * interval '1 ms'
      WHERE id = (
        SELECT id FROM deliveries WHERE webhook = ${id} AND state = 'pending' AND due_at <= now()
        ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING *`;
    if (!delivery) return;
    await this.attempt(webhook, delivery);
    this.rounds.wake(id);
  }

  private async attempt(webhook: Webhook, delivery: Delivery): Promise<string | undefined> {
    const { signal } = this.stopping;
    const receiver = this.webhooks.receiverOf(webhook);
    const error = receiver
      ? await post(receiver, delivery, signal)
      : 'LANDFALL_ENCRYPTION_KEY does not open its secret';
    // That says nothing of the receiver. The claim lapses, as after a crash.
    if (error && signal.aborted) return 'the server stopped';
    await this.database.sql`
      UPDATE deliveries SET state = CASE WHEN ${error === undefined} THEN 'delivered' ELSE state END, error = ${error},
        due_at = now() + ${pauseAfter(delivery.attempts)} * interval '1 ms'
      WHERE id = ${delivery.id} AND state <> 'delivered'`;
    if ((error ?? null) !== webhook.error) {
      await this.database.sql`UPDATE webhooks SET error = ${error} WHERE id = ${webhook.id}`;
      if (error) log.warn({ repository: webhook.repository, webhook: webhook.id, error }, 'A webhook is failing');
    }
    await addToTotals(this.database, webhook.repository, [['webhook_attempts', error ? 'failed' : 'delivered', 1]]);
    return error;
  }

  private async sweep(): Promise<void> {
    const abandoned = await this.database.sql<{ repository: string; count: number }>`
      WITH ended AS (
        UPDATE deliveries SET state = 'failed'
        WHERE state = 'pending' AND at < now() - ${TRIED_FOR_MS} * interval '1 ms' RETURNING webhook)
      SELECT repository, count(*) FROM ended JOIN webhooks ON id = webhook GROUP BY repository`;
    for (const { repository, count } of abandoned) {
      await addToTotals(this.database, repository, [['webhooks_abandoned', '', count]]);
    }
    await this.database.sql`
      DELETE FROM deliveries
      WHERE at < now() - ${KEPT_FOR_MS} * interval '1 ms' OR webhook NOT IN (SELECT id FROM webhooks)`;
  }
}
