import { type Outcome, refuse, succeed } from '@landfall/contracts';
import { Injectable } from '@nestjs/common';
import { Definitions } from '../gates/definitions.service';
import { Mirrors } from '../mirror/mirrors.service';
import { Repositories } from '../repositories/repositories.service';
import type { Run } from '../runs/run.entity';
import { Snapshots } from '../snapshots/snapshots.service';
import { Secrets } from './secrets.service';

/** The one way in which a secret leaves the server: with a run, as a runner claims it. */
@Injectable()
export class Handover {
  constructor(
    private readonly repositories: Repositories,
    private readonly mirrors: Mirrors,
    private readonly snapshots: Snapshots,
    private readonly definitions: Definitions,
    private readonly secrets: Secrets,
  ) {}

  /** A gate may have waited for long, so the trunk is asked again whether it gives what it gave when that began. */
  async secretsFor(run: Run): Promise<Outcome<Record<string, string>>> {
    const names = run.task.secrets?.given ?? [];
    if (names.length === 0) return succeed({});
    const repository = await this.repositories.get(run.repository);
    if (!(await this.snapshots.restore(repository, run.commit))) return refuse('not_found', 'its commit is lost');
    const gate = await this.definitions.gateAt(await this.mirrors.of(repository), run.commit, [], repository.tip);
    const given = gate.ok ? gate.data.jobs.find(({ name }) => name === run.job)?.task.secrets?.given : [];
    const lost = names.find((name) => !given?.includes(name));
    if (!lost) return this.secrets.reveal(run.repository, names);
    return refuse('forbidden', `the trunk no longer gives it the secret ${lost}; \`landfall cancel\`, and gate again`);
  }
}
