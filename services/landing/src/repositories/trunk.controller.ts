import { randomUUID } from 'node:crypto';
import {
  type Answer,
  type Call,
  CONFIG_FILE,
  count,
  type Outcome,
  type Output,
  refuse,
  shortId,
  succeed,
} from '@landfall/contracts';
import { Database, Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Definitions } from '../gates/definitions.service';
import { Mirrors } from '../mirror/mirrors.service';
import { poolOf } from '../runs/runners.service';
import { secretVersions } from '../secrets/secrets.service';
import { Transfers } from '../snapshots/transfers.service';
import { noticesOf } from './notices';
import { Repositories } from './repositories.service';
import { type Repository, trunkOf } from './repository.entity';

type Check = Output<'doctor'>['checks'][number];

@Controller()
export class TrunkController {
  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
    private readonly mirrors: Mirrors,
    private readonly transfers: Transfers,
    private readonly definitions: Definitions,
  ) {}

  @Handles('landing.ready')
  async ready(): Promise<Outcome<object>> {
    await this.database.sql`SELECT 1`;
    return succeed({});
  }

  @Handles('trunk')
  async trunk({ input }: Call<'trunk'>): Answer<'trunk'> {
    const known = await this.repositories.find(input.repository);
    const fresh = known.ok ? await this.repositories.refresh(known.data) : known;
    return fresh.ok ? succeed(trunkOf(fresh.data)) : fresh;
  }

  @Handles('fetch')
  async fetch({ input }: Call<'fetch'>): Answer<'fetch'> {
    const repository = await this.repositories.find(input.repository);
    if (!repository.ok) return repository;
    const pack = await this.transfers.prepare(repository.data, randomUUID(), input.commit, input.have);
    return pack ? succeed({ pack }) : refuse('not_found', `The trunk has no commit ${shortId(input.commit)}.`);
  }

  @Handles('doctor')
  async doctor({ input }: Call<'doctor'>): Answer<'doctor'> {
    const known = await this.repositories.find(input.repository);
    if (!known.ok) return known;
    const fresh = await this.repositories.refresh(known.data);
    const notices = await noticesOf(this.database, known.data);
    if (!fresh.ok) return succeed({ checks: [{ check: 'upstream', ok: false, detail: fresh.error.message }], notices });
    const upstream = { check: 'upstream', ok: true, detail: `${fresh.data.trunk} is at ${shortId(fresh.data.tip)}` };
    return succeed({ checks: [upstream, ...(await this.checkGate(fresh.data))], notices });
  }

  private async checkGate(repository: Repository): Promise<Check[]> {
    const config = await this.definitions.configAt(await this.mirrors.of(repository), repository.tip);
    const jobs = Object.entries(config.ok ? config.data.jobs : {});
    const named = config.ok ? (config.data.trunk ?? repository.trunk) : repository.trunk;
    const mismatch = `${CONFIG_FILE} names the trunk ${named}, but ${repository.trunk} is registered. Run landfall init.`;
    const fault = config.ok ? (named === repository.trunk ? undefined : mismatch) : config.error.message;
    const pool = await poolOf(this.database, repository.name);
    const unserved = [[], ...jobs.map(([, job]) => job.runs_on)].map((labels) => pool.lack(labels)).find(Boolean);
    return [
      { check: 'trunk configuration', ok: !fault, detail: fault ?? count(jobs.length, 'job') },
      { check: 'runners', ok: !unserved, detail: unserved ?? count(pool.slots, 'slot') },
      ...(await this.checkSecrets(repository, [...new Set(jobs.flatMap(([, job]) => job.secrets ?? []))])),
    ];
  }

  private async checkSecrets({ name }: Repository, wanted: string[]): Promise<Check[]> {
    if (wanted.length === 0) return [];
    const stored = await secretVersions(this.database, name);
    const unset = wanted.find((secret) => !stored.has(secret));
    const detail = unset
      ? `${unset} is not set: \`landfall admin secret set ${unset}\``
      : count(wanted.length, 'secret');
    return [{ check: 'secrets', ok: !unset, detail }];
  }
}
