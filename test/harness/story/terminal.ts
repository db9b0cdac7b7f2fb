import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { afterEach } from '@jest/globals';
import { shellWord } from '@landfall/contracts';
import { systemNode } from '../deployment';
import { authorEnvironment, CLI, type Cli, until } from '../fleet';

/** The built CLI, as a command for a shell. */
export const LANDFALL = [systemNode, CLI].map(shellWord).join(' ');

export const keys = { enter: '\r', down: '\x1b[B', up: '\x1b[A', ctrlC: '\x03', ctrlZ: '\x1a' };

const opened: ChildProcessWithoutNullStreams[] = [];
// A story that fails leaves its terminals open. Closing one hangs up on all that runs in it.
afterEach(() => opened.splice(0).forEach((child) => child.kill('SIGKILL')));

/** One command on a real pseudo-terminal. */
export class Terminal {
  /** Its exit status. */
  readonly closed: Promise<number>;
  /** All that was written to the terminal, control sequences included. */
  raw = '';
  private read = 0;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor(cli: Cli, ...args: string[]) {
    const command = `stty cols 120 rows 40; SHELL=${shellWord(cli.env.SHELL ?? '/bin/sh')} exec ${LANDFALL} ${args.map(shellWord).join(' ')}`;
    const flags =
      process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', command] : ['-qec', command, '/dev/null'];
    this.child = spawn('script', flags, {
      cwd: cli.directory,
      env: { ...authorEnvironment(), TERM: 'xterm', ...cli.env, SHELL: '/bin/sh' },
    });
    opened.push(this.child);
    this.child.stdout.setEncoding('utf8').on('data', (chunk: string) => (this.raw += chunk));
    this.closed = once(this.child, 'close').then(([status]) => status as number);
  }

  get drawn(): string {
    return stripVTControlCharacters(this.raw);
  }

  type(text: string): this {
    this.child.stdin.write(text);
    return this;
  }

  /** Waits for this to be drawn, later than whatever was last waited for. */
  async shows(wanted: RegExp): Promise<void> {
    const found = await until(() => wanted.exec(this.drawn.slice(this.read))).catch(() => {
      throw new Error(`The terminal never showed ${wanted}:\n${this.drawn}`);
    });
    this.read += found.index + found[0].length;
  }
}

/** Runs a command on a terminal, types once a prompt appears, and gives all that was drawn. */
export async function inTerminal(cli: Cli, args: string[], answer?: { when: string; type: string }): Promise<string> {
  const terminal = new Terminal(cli, ...args);
  if (answer) {
    await until(() => terminal.drawn.includes(answer.when));
    terminal.type(answer.type);
  }
  await terminal.closed;
  return terminal.drawn;
}
