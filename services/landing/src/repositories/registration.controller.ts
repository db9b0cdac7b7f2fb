import { type Answer, type Call, reaches, refuse, type RepositoryView, step, succeed } from '@landfall/contracts';
import { Database, Handles, pageOf } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { In } from 'typeorm';
import { Mirrors } from '../mirror/mirrors.service';
import { identityOf, withoutCredentials } from '../mirror/upstream-address';
import { reaching } from './repositories.service';
import { Repository } from './repository.entity';

@Controller()
export class RegistrationController {
  constructor(
    private readonly database: Database,
    private readonly mirrors: Mirrors,
  ) {}

  @Handles('repositories')
  async list({ actor, input }: Call<'repositories'>): Answer<'repositories'> {
    const [found, total] = await this.database.entities.findAndCount(Repository, {
      where: {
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
    const identity = identityOf(input.upstream);
    if (!identity) return refuse('invalid_arguments', 'The upstream must be a git URL or an absolute path.');
    const known = await this.database.entities.findOneBy(Repository, { identity });
    // Registering uses the server's own credentials, which reach further than any one repository.
    if (known ? !reaches(actor, known.name) : actor.repositories !== null) {
      return refuse('forbidden', 'Only an admin of all repositories may register another.');
    }
    const renews = actor.repositories === null && withoutCredentials(input.upstream) !== input.upstream;
    const address = { identity, upstream: known && !renews ? known.upstream : input.upstream };
    const found = await reaching(address.upstream, async () => {
      const trunk = input.trunk ?? known?.trunk ?? (await (await this.mirrors.upstreamOf(address)).defaultBranch());
      return { trunk, tip: trunk && (await this.mirrors.read(address, `refs/heads/${trunk}`)) };
    });
    if (!found.ok) return found;
    const { trunk, tip } = found.data;
    if (!trunk || !tip) {
      const lacks = trunk ? `no branch ${trunk}` : 'no commit on its default branch';
      return refuse('not_found', `The upstream has ${lacks}. Nothing was registered.`, [
        step(['init'], 'once the trunk has a commit there, or landfall.toml names the right trunk'),
      ]);
    }
    if (!known) return this.register({ ...address, name: input.name, trunk, tip });
    if (renews) await this.database.entities.update(Repository, known.name, address);
    if (trunk !== known.trunk && !(await this.changeTrunk(known, trunk, tip))) {
      return refuse('invalid_arguments', `The line for ${known.trunk} must be empty before the trunk can change.`, [
        step(['line'], 'to see what is in it'),
      ]);
    }
    return succeed({ ...viewOf({ ...known, trunk }), commit: tip, created: false });
  }

  private async register(wanted: Omit<Repository, 'trouble' | 'paused' | 'dropped'>): Answer<'admin.repositories.add'> {
    for (let number = 1; ; number++) {
      const name = number === 1 ? wanted.name : `${wanted.name.slice(0, 90)}-${number}`;
      const made = await this.database.sql`
        INSERT INTO repositories (name, upstream, identity, trunk, tip)
        VALUES (${name}, ${wanted.upstream}, ${wanted.identity}, ${wanted.trunk}, ${wanted.tip})
        ON CONFLICT DO NOTHING RETURNING name`;
      const stored = await this.database.entities.findOneBy(Repository, { identity: wanted.identity });
      if (stored) return succeed({ ...viewOf(stored), commit: stored.tip, created: made.length > 0 });
    }
  }

  private async changeTrunk({ name }: Repository, trunk: string, tip: string): Promise<boolean> {
    const changed = await this.database.sql`
      UPDATE repositories SET trunk = ${trunk}, tip = ${tip}
      WHERE name = ${name} AND NOT EXISTS (SELECT FROM submissions WHERE repository = ${name} AND ended_at IS NULL)
      RETURNING name`;
    return changed.length > 0;
  }
}

function viewOf({ name, upstream, trunk }: Repository): RepositoryView {
  return { name, upstream: withoutCredentials(upstream), trunk };
}
