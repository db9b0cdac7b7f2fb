import { join } from 'node:path';
import { Client } from '@landfall/client';
import type { ErrorCode } from '@landfall/contracts';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Deployment } from '../../harness/deployment';
import { Cli, Clone, dataOf, Effort, type Reply } from '../../harness/fleet';
import { UNTIL_IT_ENDS } from '../host';
import { callersEnvironment } from '../shell';
import type { History, PastChange } from './rewind';

export type Fate = 'landed' | 'returned' | 'red alone' | 'does not apply' | 'changes nothing';

/** What became of a change in one round. */
export interface Attempt {
  change: PastChange;
  fate: Fate;
  why?: string;
  /** The end of what a failed job printed. */
  output?: string;
  /** The commit that landed, as its agent made it. */
  submitted?: string;
}

/** Any other refusal is a fault of Landfall's or of the machine, and must not pass for a change that needs a retry. */
const VERDICTS: ErrorCode[] = ['gate_failed', 'setup_failed', 'conflict', 'tree_changed'];

/** One agent for each change. A step gives an attempt if it ends the change's round. */
export class Agents {
  private readonly efforts = new Map<PastChange, Effort>();
  private readonly atTheDesk = pLimit(1);

  private constructor(
    /** A worktree for applying changes. In the clone itself, a `start` could be holding the index's lock. */
    private readonly desk: Clone,
    private readonly cli: Cli,
    private readonly settingUp: LimitFunction,
  ) {}

  static async on(deployment: Deployment, history: History, slots: number): Promise<Agents> {
    const { url, adminToken, directory } = deployment;
    const admin = new Client({ url, token: adminToken });
    const { token } = dataOf(await admin.call('admin.tokens.create', { role: 'agent', name: 'replay' }));
    const login = { LANDFALL_HOME: join(directory, 'agents'), LANDFALL_URL: url, LANDFALL_TOKEN: token };
    const cli = new Cli(history.clone.path, { ...callersEnvironment(), ...login });
    await cli.with({ LANDFALL_TOKEN: adminToken }).must('init');
    const desk = new Clone(`${history.clone.path}-desk`);
    await history.clone.git.run(['worktree', 'add', '--quiet', '--detach', desk.path]);
    return new Agents(desk, cli, pLimit(slots));
  }

  async prove(change: PastChange, trunk: string): Promise<Attempt | undefined> {
    const commit = await this.atTheDesk(() => this.redo(change, trunk));
    if (typeof commit !== 'string') return commit;
    const effort = await this.effortFor(change);
    await effort.git.run(['reset', '--quiet', '--hard', commit]);
    const reply = await effort.done(...UNTIL_IT_ENDS);
    return reply.ok ? undefined : { change, fate: 'red alone', ...verdictIn(reply) };
  }

  async land(change: PastChange): Promise<Attempt> {
    const effort = await this.effortFor(change);
    const submitted = await effort.head();
    const reply = await effort.accept(...UNTIL_IT_ENDS);
    if (!reply.ok) return { change, fate: 'returned', ...verdictIn(reply) };
    return reply.data.commit === null ? { change, fate: 'changes nothing' } : { change, fate: 'landed', submitted };
  }

  /** Makes the change's first-parent diff a commit on the trunk. */
  private async redo(change: PastChange, trunk: string): Promise<string | Attempt> {
    const { git } = this.desk;
    await git.run(['checkout', '--quiet', '--force', '--detach', trunk]);
    const picked = await git.attempt(['cherry-pick', '--no-commit', '--mainline=1', change.commit]);
    if (picked.code !== 0) {
      const paths = await git.list(['diff', '--name-only', '-z', '--diff-filter=U']);
      if (paths.length === 0) throw new Error(`Cannot apply ${change.commit}: ${picked.stderr}`);
      return { change, fate: 'does not apply', why: paths.join(', ') };
    }
    // It may undo a change that has yet to land, so it is not finished with.
    if ((await git.attempt(['diff', '--cached', '--quiet'])).code === 0) return { change, fate: 'changes nothing' };
    await git.run(['commit', '--quiet', '--allow-empty-message', '--message', change.subject]);
    return this.desk.head();
  }

  private async effortFor(change: PastChange): Promise<Effort> {
    const known = this.efforts.get(change);
    if (known) return known;
    const { path } = await this.settingUp(() => this.cli.must<{ path: string }>('start', change.name));
    const effort = new Effort(change.name, this.cli.in(path));
    this.efforts.set(change, effort);
    return effort;
  }
}

function verdictIn({ verb, error, data }: Reply): Pick<Attempt, 'why' | 'output'> {
  const why = `${error?.code}: ${error?.message}`;
  if (!error || !VERDICTS.includes(error.code)) throw new Error(`landfall ${verb}: ${why}`);
  return { why, output: data.failure?.output };
}
