import { randomUUID } from 'node:crypto';
import type { Client } from '@landfall/client';
import { type Input, type Outcome, type Output, type Result, uploadKey } from '@landfall/contracts';
import { packOf } from '@landfall/snapshots';
import type { Effort } from './effort';

/** All that an agent with no CLI needs of an effort. */
export type Branch = Pick<Effort, 'name' | 'git' | 'head'>;

type Said<Name extends 'done' | 'accept'> = Omit<Input<Name>, 'repository' | 'effort' | 'commit'>;

export function dataOf<Data>(outcome: Outcome<Data>): Data {
  if (!outcome.ok) throw new Error(`${outcome.error.code}: ${outcome.error.message}`);
  return outcome.data;
}

/** An agent with no CLI, for efforts of one commit. Calls go through `door`, and packs always over HTTP. */
export class ApiAgent {
  constructor(
    private readonly repository: string,
    private readonly http: Client,
    private readonly door: Pick<Client, 'call'> = http,
  ) {}

  async done(effort: Branch, said: Said<'done'> = {}): Promise<Result<Output<'done'>>> {
    const input = { ...(await this.subjectOf(effort)), ...said };
    const first = await untilEnded(() => this.door.call('done', input));
    if (first.ok || first.error.code !== 'pack_required') return first;
    const upload = this.http.upload(
      uploadKey(this.repository, randomUUID()),
      packOf(effort.git, input.commit, [`${input.commit}~`]),
    );
    const pack = dataOf(await upload).key;
    return untilEnded(() => this.door.call('done', { ...input, pack }));
  }

  async accept(effort: Branch, said: Said<'accept'> = {}): Promise<Result<Output<'accept'>>> {
    const input = { ...(await this.subjectOf(effort)), ...said };
    return untilEnded(() => this.door.call('accept', input));
  }

  /** Says that every question holds. */
  async prove(effort: Branch): Promise<void> {
    const first = await this.done(effort);
    const met = first.ok ? undefined : first.data.checkpoints?.map(({ id }) => id);
    dataOf(met ? await this.done(effort, { met }) : first);
  }

  private async subjectOf(effort: Branch) {
    return { repository: this.repository, effort: effort.name, commit: await effort.head() };
  }
}

async function untilEnded<Data>(call: () => Promise<Result<Data>>): Promise<Result<Data>> {
  const result = await call();
  return !result.ok && result.error.code === 'pending' ? untilEnded(call) : result;
}
