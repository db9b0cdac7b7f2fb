import { type Answer, type Call, type Outcome, type Requests, succeed } from '@landfall/contracts';
import { Database, Handles } from '@landfall/platform';
import { Controller, Inject } from '@nestjs/common';
import { contentionFor, leaseLost } from './contention';
import { Lease } from './lease.entity';

export const LEASE_MS = Symbol('how long a lease lasts');

@Controller()
export class BoundariesController {
  constructor(
    private readonly database: Database,
    @Inject(LEASE_MS) private readonly leaseMs: number,
  ) {}

  @Handles('registry.ready')
  async ready(): Promise<Outcome<object>> {
    await this.database.sql`SELECT 1`;
    return succeed({});
  }

  @Handles('boundary.acquire')
  acquire({ actor, input }: Call<'boundary.acquire'>): Answer<'boundary.acquire'> {
    const { repository, effort, lease, verb, process } = input;
    return this.database.transaction(async (transaction) => {
      await transaction.sql`SELECT pg_advisory_xact_lock(hashtextextended(${`boundary:${repository}:${effort}`}, 0))`;
      await transaction.sql`
        DELETE FROM leases WHERE repository = ${repository} AND effort = ${effort} AND expires_at <= clock_timestamp()`;
      const standing = await transaction.entities.findBy(Lease, { repository, effort });
      const own = standing.find(({ id }) => id === lease);
      if (own) return succeed({ fence: own.fence, lease_ms: this.leaseMs });
      const contention = contentionFor(verb, standing);
      if (contention) return contention;
      const [taken] = await transaction.sql<Lease>`
        INSERT INTO leases (id, repository, effort, verb, agent, process, fence, expires_at)
        VALUES (${lease}, ${repository}, ${effort}, ${verb}, ${actor.name}, ${process},
                coalesce(${standing[0]?.fence}, nextval('fences')), now() + ${this.leaseMs} * interval '1 ms')
        ON CONFLICT DO NOTHING RETURNING fence`;
      return taken ? succeed({ fence: taken.fence, lease_ms: this.leaseMs }) : leaseLost(effort);
    });
  }

  @Handles('boundary.renew')
  async renew({ input }: Call<'boundary.renew'>): Answer<'boundary.renew'> {
    const [renewed] = await this.database.sql<Lease>`
      UPDATE leases SET expires_at = now() + ${this.leaseMs} * interval '1 ms'
      WHERE id = ${input.lease} AND repository = ${input.repository} AND expires_at > now() RETURNING fence`;
    return renewed ? succeed({ fence: renewed.fence, lease_ms: this.leaseMs }) : leaseLost(input.effort);
  }

  @Handles('boundary.release')
  async release({ input }: Call<'boundary.release'>): Answer<'boundary.release'> {
    await this.database.entities.delete(Lease, { id: input.lease, repository: input.repository });
    return succeed({});
  }

  @Handles('boundary.admit')
  async admit(request: Requests['boundary.admit']['request']): Promise<Outcome<{ fence?: number }>> {
    const { repository, effort, verb, lease } = request;
    const standing = await this.database.sql<Lease>`
      SELECT * FROM leases WHERE repository = ${repository} AND effort = ${effort} AND expires_at > now()`;
    if (lease === undefined) return contentionFor(verb, standing) ?? succeed({});
    const own = standing.find(({ id }) => id === lease);
    return own ? succeed({ fence: own.fence }) : leaseLost(effort);
  }
}
