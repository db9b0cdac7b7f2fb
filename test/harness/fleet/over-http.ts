import { randomUUID } from 'node:crypto';
import type { Client } from '@landfall/client';
import { type Input, type Outcome, type Output, uploadKey } from '@landfall/contracts';
import { packOf } from '@landfall/snapshots';
import type { Effort } from './effort';

// Most stories only need efforts to be proven or landed before they begin. HTTP does that at half the CLI's cost.

export function dataOf<Data>(outcome: Outcome<Data>): Data {
  if (!outcome.ok) throw new Error(`${outcome.error.code}: ${outcome.error.message}`);
  return outcome.data;
}

/** Proves an effort of one commit, saying that every question holds. */
export async function proveOverHttp(api: Client, repository: string, effort: Effort): Promise<void> {
  const input: Input<'done'> = { repository, effort: effort.name, commit: await effort.head() };
  input.pack = dataOf(await api.upload(uploadKey(repository, randomUUID()), packOf(effort.git, 'HEAD', ['HEAD~']))).key;
  const first = await untilEnded(() => api.call('done', input));
  const met = first.ok ? undefined : first.data.checkpoints?.map(({ id }) => id);
  dataOf(met ? await untilEnded(() => api.call('done', { ...input, met })) : first);
}

export async function acceptOverHttp(
  api: Client,
  repository: string,
  effort: Effort,
): Promise<Outcome<Output<'accept'>>> {
  const input = { repository, effort: effort.name, commit: await effort.head() };
  return untilEnded(() => api.call('accept', input));
}

async function untilEnded<Data>(call: () => Promise<Outcome<Data>>): Promise<Outcome<Data>> {
  const outcome = await call();
  return !outcome.ok && outcome.error.code === 'pending' ? untilEnded(call) : outcome;
}
