import { type Outcome, type Requests, succeed } from '@landfall/contracts';
import { Database, Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import type { Entry } from '../journal/entry';
import { PolicyTable } from '../policies/policy-table';
import { contentionFor, leaseLost } from './contention';

@Controller()
export class BoundariesController {
  constructor(
    private readonly database: Database,
    private readonly policies: PolicyTable,
  ) {}

  @Handles('boundary.admit')
  async admit(request: Requests['boundary.admit']['request']): Promise<Outcome<{ fence?: number }>> {
    const { repository, effort, verb, lease } = request;
    const policy = this.policies.of(verb);
    if (!policy.ok) return policy;
    const holders = await this.database.sql<Entry & { fence: number }>`
      SELECT * FROM journal
      WHERE repository = ${repository} AND effort = ${effort} AND fence IS NOT NULL AND state = 'open' AND until > now()`;
    if (lease === undefined) return contentionFor(verb, policy.data, holders) ?? succeed({});
    const own = holders.find(({ id }) => id === lease);
    return own ? succeed({ fence: own.fence }) : leaseLost();
  }
}
