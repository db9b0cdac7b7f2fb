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

  async route(): Promise<string> {
    return (await this.cli.must<{ route: string }>('status')).route;
  }
}
