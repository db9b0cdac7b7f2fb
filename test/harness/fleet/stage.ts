import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './until';

export interface StagedRun {
  job: string;
  /** The `.txt` files in the tree that it ran on, without that ending. */
  holds: string[];
}

/** Every job begins here: it signs in, and then waits for as long as the story holds it. */
const PROLOGUE = `
stage=$(dirname "$0")
holds=$(ls | sed -n 's/[.]txt$//p' | tr '\\n' ' ')
echo "$1 $holds" >> "$stage/runs"
for name in all $1 $holds; do while [ -e "$stage/hold-$name" ]; do sleep 0.1; done; done
`;

/** The project's one rule: a file named in a `.forbids` file may not exist. */
export const CHECK = `for rule in *.forbids; do if [ -e "$rule" ] && [ -e "$(cat "$rule")" ]; then echo "$rule is broken"; exit 1; fi; done`;

/** A folder through which a story watches and steers the gate's commands. */
export class Stage {
  constructor(readonly path: string) {
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, 'prologue'), PROLOGUE);
    this.forget();
  }

  /** A table for `landfall.toml`. The command finds this folder in `$STAGE`. */
  job(name: string, command = CHECK, more = ''): string {
    const run = `sh "$STAGE/prologue" ${name}; ${command}`;
    return `[jobs.${name}]\nrun = ${JSON.stringify(run)}\nenv = { STAGE = ${JSON.stringify(this.path)} }\n${more}\n`;
  }

  /** Holds the runs of one job, or those on a tree that holds one change, or all. */
  hold(name = 'all'): void {
    this.set(`hold-${name}`);
  }

  release(name = 'all'): void {
    this.clear(`hold-${name}`);
  }

  releaseEverything(): void {
    for (const flag of readdirSync(this.path)) if (flag.startsWith('hold-')) this.clear(flag);
  }

  set(flag: string, content = ''): void {
    writeFileSync(join(this.path, flag), content);
  }

  clear(flag: string): void {
    rmSync(join(this.path, flag), { force: true });
  }

  has(flag: string): boolean {
    return existsSync(join(this.path, flag));
  }

  read(flag: string): string {
    return readFileSync(join(this.path, flag), 'utf8');
  }

  runs(): StagedRun[] {
    return this.read('runs')
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const [job = '', ...holds] = line.trim().split(' ');
        return { job, holds };
      });
  }

  forget(): void {
    this.set('runs');
  }

  /** Waits for a run to begin on a tree with all these changes. */
  begins(...changes: string[]): Promise<StagedRun> {
    return until(() => this.runs().find(({ holds }) => changes.every((change) => holds.includes(change))));
  }
}
