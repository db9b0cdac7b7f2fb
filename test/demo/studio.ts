import { join } from 'node:path';
import { Cli, Upstream } from '../harness/fleet';
import { shop } from './shop';
import { Terminal } from './terminal';

/** What the scenes share: a sample repository, a clone of it, and a home for Landfall that is not the viewer's own. */
export class Studio {
  private constructor(
    readonly upstream: Upstream,
    readonly clone: Terminal,
  ) {}

  static async open(directory: string, interrupted: AbortSignal): Promise<Studio> {
    const upstream = await Upstream.create(join(directory, 'shop.git'));
    const { path } = await upstream.cloneTo(join(directory, 'shop'));
    const clone = new Terminal(new Cli(path, { LANDFALL_HOME: join(directory, 'home') }), interrupted);
    await clone.commit(shop, 'Open the shop');
    await clone.git.run(['push', '--quiet', '--set-upstream', 'origin', upstream.trunk]);
    return new Studio(upstream, clone);
  }

  /** A prompt in the worktree that `landfall start` makes for an effort. */
  effort(name: string): Terminal {
    return this.clone.in(join(`${this.clone.path}.efforts`, name));
  }

  async close(): Promise<void> {
    await this.clone.cli.must('down');
  }
}
