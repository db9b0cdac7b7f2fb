import { type Answer, type Call, reaches, refuse, succeed, withoutCredentials } from '@landfall/contracts';
import { Database, Handles, pageOf } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { In, IsNull } from 'typeorm';
import { identityOf } from '../mirror/upstream-address';
import { Addresses, type Reached } from './addresses.service';
import { Repository, viewOf } from './repository.entity';

@Controller()
export class RegistrationController {
  constructor(
    private readonly database: Database,
    private readonly addresses: Addresses,
  ) {}

  @Handles('repositories')
  async list({ actor, input }: Call<'repositories'>): Answer<'repositories'> {
    const [found, total] = await this.database.entities.findAndCount(Repository, {
      where: {
        removedAt: IsNull(),
        ...(actor.repositories && { name: In(actor.repositories) }),
        ...(input.upstream !== undefined && { identity: identityOf(input.upstream) ?? '' }),
      },
      order: { name: 'ASC' },
      skip: input.offset,
      take: input.limit,
    });
    return succeed({ repositories: found.map(viewOf), ...pageOf(total, input.offset, found.length) });
  }

  @Handles('admin.repositories')
  listForAdmin({ actor, input }: Call<'admin.repositories'>): Answer<'admin.repositories'> {
    return this.list({ actor, input });
  }

  @Handles('admin.repositories.add')
  async add({ actor, input }: Call<'admin.repositories.add'>): Answer<'admin.repositories.add'> {
    const known = await this.database.entities.findOneBy(Repository, { identity: identityOf(input.upstream) ?? '' });
    const active = known?.removedAt ? null : known;
    // Registering uses the server's own credentials, which reach further than any one repository.
    if (active ? !reaches(actor, active.name) : actor.repositories !== null) {
      return refuse('forbidden', 'Only an admin of all repositories may register another.');
    }
    const renews =
      actor.repositories === null && (input.credentials ?? withoutCredentials(input.upstream) !== input.upstream);
    const address = this.addresses.of(active && !renews ? active.upstream : input.upstream, input.credentials, active);
    const reached = address.ok ? await this.addresses.reach(address.data, input.trunk ?? known?.trunk) : address;
    if (!reached.ok) return reached;
    if (!known) return this.register(input.name, reached.data);
    const view = viewOf({ ...known, ...reached.data });
    return (
      (await this.addresses.store(known, reached.data)) ??
      succeed({ ...view, commit: reached.data.tip, created: !active })
    );
  }

  private async register(
    wanted: string,
    { upstream, identity, credentials, trunk, tip }: Reached,
  ): Answer<'admin.repositories.add'> {
    for (let number = 1; ; number++) {
      const name = number === 1 ? wanted : `${wanted.slice(0, 90)}-${number}`;
      const made = await this.database.sql`
        INSERT INTO repositories (name, upstream, identity, trunk, tip, credentials, credentials_set_at)
        VALUES (${name}, ${upstream}, ${identity}, ${trunk}, ${tip}, ${credentials}, ${credentials && new Date()})
        ON CONFLICT DO NOTHING RETURNING name`;
      const stored = await this.database.entities.findOneBy(Repository, { identity });
      if (stored) return succeed({ ...viewOf(stored), commit: stored.tip, created: made.length > 0 });
    }
  }
}
