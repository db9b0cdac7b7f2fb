import type { Client } from '@landfall/client';
import type { Input, Outcome, Refusal } from '@landfall/contracts';
import type { Fleet } from '../../harness/fleet';
import { type Ledger, type Serving, type Verdict, WATCHED } from '../oracle/ledger';
import { saying } from './author';
import { subjectShown } from './rows';

/** How many milliseconds a caller waits for its outcome. With null, it does not even wait to be heard. */
export type Patience = number | null;

type Word = Omit<Input<'accept'>, 'repository'>;

/** Makes the calls of `accept`, follows each to its outcome in the background, and reads whatever is served. */
export class Calls {
  readonly transcript: string[] = [];
  /** The submitted commit, for each answer that ended as stale. */
  readonly staleAnswers: string[] = [];
  private readonly following: Promise<unknown>[] = [];

  constructor(
    private readonly fleet: Fleet,
    private readonly owner: Client,
    private readonly ledger: Ledger,
  ) {}

  submit(effort: string, commit: string, patience: Patience) {
    return this.accept(this.fleet.api, { effort, commit }, patience);
  }

  answer({ effort, submitted, composition }: Required<Serving>, leaning: Verdict, patience: Patience) {
    const answers = saying(this.ledger.judge(effort, composition.subject, leaning));
    const word = { effort, commit: submitted, composition: composition.receipt, ...answers };
    return this.accept(this.fleet.api, word, patience);
  }

  confirm(serving: Serving, patience: Patience) {
    this.ledger.confirm(serving);
    const { effort, submitted: commit, composition } = serving;
    const word = { effort, commit, composition: composition?.receipt, confirmed: true, variances: ['plan'] };
    return this.accept(this.owner, word, patience);
  }

  async allEnded(): Promise<void> {
    await Promise.all(this.following);
  }

  /** Gives the outcome, if it came within the caller's patience. */
  private async accept(client: Client, word: Word, patience: Patience): Promise<Outcome<unknown> | undefined> {
    const { repository } = this.fleet;
    const { effort, commit } = word;
    const number = this.transcript.push(JSON.stringify(word));
    const hear = async (reply: Outcome<unknown>) => {
      this.transcript.push(`  ${number}: ${reply.ok ? 'landed' : `${reply.error.code}: ${reply.error.message}`}`);
      if (!reply.ok) await this.note(word, reply);
      return reply;
    };
    const first = client.call('accept', { repository, ...word, wait_ms: patience ?? 0 }).then(hear);
    const follow = async (reply: Outcome<unknown>) => {
      if (reply.ok || reply.error.code !== 'pending') return;
      await hear(await client.call('await', { repository, effort, commit, operation: 'accept' }));
    };
    this.following.push(first.then(follow));
    return patience === null ? undefined : first;
  }

  private async note({ effort, met, unmet, commit }: Word, { error, data }: Refusal): Promise<void> {
    if (error.code === 'composition_stale' && (met ?? unmet)) this.staleAnswers.push(commit);
    const submitted = data.commit ?? commit;
    if (data.checkpoints) this.ledger.servings.push({ effort, submitted, readAt: new Date() });
    if (!data.integration_judgment) return;

    const { api, repository } = this.fleet;
    const { composition: receipt, checkpoints } = data.integration_judgment;
    const shown = await api.call('show', { repository, effort, composition: receipt, file: WATCHED });
    // A composition may be gone before it can be read, and then nobody speaks about it.
    if (!shown.ok || this.ledger.servings.some(({ composition }) => composition?.receipt === receipt)) return;
    const subject = subjectShown(shown.data.text ?? '', checkpoints);
    const composition = { receipt, commit: shown.data.commit, subject };
    this.ledger.servings.push({ effort, submitted, composition, readAt: new Date() });
    this.transcript.push(`  ${receipt} is ${composition.commit}`);
  }
}
