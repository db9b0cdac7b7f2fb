import { randomUUID } from 'node:crypto';
import type { Client } from '@landfall/client';
import { type Input, type Outcome, type Output, type Result, uploadKey } from '@landfall/contracts';
import { packOf } from '@landfall/snapshots';
import type { Effort } from './effort';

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

  async done(effort: Effort, said: Said<'done'> = {}): Promise<Result<Output<'done'>>> {
    const input = { ...(await this.subjectOf(effort)), ...said };
    const first = await untilEnded(() => this.door.call('done', input));
    if (first.ok || first.error.code !== 'pack_required') return first;
    const upload = this.http.upload(uploadKey(this.repository, randomUUID()), packOf(effort.git, 'HEAD', ['HEAD~']));
    const pack = dataOf(await upload).key;
    return untilEnded(() => this.door.call('done', { ...input, pack }));
  }

  async accept(effort: Effort, said: Said<'accept'> = {}): Promise<Result<Output<'accept'>>> {
    const input = { ...(await this.subjectOf(effort)), ...said };
    return untilEnded(() => this.door.call('accept', input));
  }

  /** Says that every question holds. */
  async prove(effort: Effort): Promise<void> {
    const first = await this.done(effort);
    const met = first.ok ? undefined : first.data.checkpoints?.map(({ id }) => id);
    dataOf(met ? await this.done(effort, { met }) : first);
  }

  private async subjectOf(effort: Effort) {
    return { repository: this.repository, effort: effort.name, commit: await effort.head() };
  }
}

async function untilEnded<Data>(call: () => Promise<Result<Data>>): Promise<Result<Data>> {
  const result = await call();
  return !result.ok && result.error.code === 'pending' ? untilEnded(call) : result;
}
