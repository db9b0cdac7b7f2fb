import type { Landed, Proven } from '@landfall/contracts';
import type { Cli, Reply } from './cli';
import { Clone } from './clone';

/** An agent in its own checkout. */
export class Effort extends Clone {
  constructor(
    readonly name: string,
    readonly cli: Cli,
  ) {
    super(cli.directory);
  }

  done(...flags: string[]): Promise<Reply<Proven>> {
    return this.cli.run('done', ...flags);
  }

  accept(...flags: string[]): Promise<Reply<Landed>> {
    return this.cli.run('accept', ...flags);
  }

  /** Joins the line, without waiting. */
  submit(...flags: string[]): Promise<Reply<Landed>> {
    return this.accept('--wait', '0s', ...flags);
  }

  outcome(): Promise<Reply<Landed>> {
    return this.cli.run('await');
  }

  /** Proves the commit, saying that every question holds unless the flags say otherwise. */
  async prove(...answers: string[]): Promise<void> {
    const first = await this.done();
    if (first.ok) return;
    const met = first.data.checkpoints?.flatMap(({ id }) => ['--met', id]) ?? [];
    await this.cli.must('done', ...(answers.length > 0 ? answers : met));
  }

  /** Answers a served composition. By default, that the plan holds. */
  answer(receipt: string, ...answers: string[]): Promise<Reply<Landed>> {
    return this.accept(...(answers.length > 0 ? answers : ['--met', 'plan']), '--composition', receipt);
  }

  async route(): Promise<string> {
    return (await this.cli.must<{ route: string }>('status')).route;
  }
}

export function receiptIn(stop: Reply): string {
  const receipt = stop.data.integration_judgment?.composition;
  if (!receipt) throw new Error(`Expected a receipt, but got ${JSON.stringify(stop, null, 2)}`);
  return receipt;
}
