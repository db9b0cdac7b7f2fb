import assert from 'node:assert/strict';
import { parse } from 'shell-quote';
import { type Cli, Clone, type Printed } from '../harness/fleet';
import { showCommand, showOutput } from './transcript';

type CommandLine = `${'landfall' | 'git'} ${string}`;

export interface Answer {
  terminal: Terminal;
  output: string;
  exit: number;
}

/** A prompt in one checkout. What it shows is what it runs. */
export class Terminal extends Clone {
  constructor(
    readonly cli: Cli,
    private readonly interrupted: AbortSignal,
  ) {
    super(cli.directory);
  }

  /** Runs one command everywhere at once, and shows each as it ends. */
  static together(terminals: Terminal[], line: CommandLine): Promise<Answer[]> {
    return Promise.all(
      terminals.map(async (terminal) => {
        const answer = await terminal.run(line);
        showCommand(terminal.path, line);
        showOutput(answer.output);
        return answer;
      }),
    );
  }

  in(directory: string): Terminal {
    return new Terminal(this.cli.in(directory), this.interrupted);
  }

  /** Runs a command that must succeed, or must end with the given status. */
  async type(line: CommandLine, status = 0): Promise<string> {
    showCommand(this.path, line);
    const { output, exit } = await this.run(line);
    showOutput(output);
    assert.equal(exit, status, `${line} exited with ${exit}.`);
    return output;
  }

  private async run(line: CommandLine): Promise<Answer> {
    const [program, ...args] = parse(line).filter((word) => typeof word === 'string');
    const { stdout, stderr, exit } = await (program === 'git' ? this.runGit(args) : this.cli.print(...args));
    this.interrupted.throwIfAborted();
    return { terminal: this, output: stderr + stdout, exit };
  }

  private async runGit(args: string[]): Promise<Printed> {
    const { stdout, stderr, code } = await this.git.attempt(args);
    return { stdout: stdout.toString(), stderr, exit: code ?? 1 };
  }
}
