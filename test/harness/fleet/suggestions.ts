import { buildProgram } from '@landfall/cli';
import { type CallOptions, Client } from '@landfall/client';
import type { Input, NextStep, OperationName, Output, Result } from '@landfall/contracts';
import { CommanderError } from 'commander';
import { parse } from 'shell-quote';

const sound = new Set<string>();

/** The real CLI's objection to these arguments, if it has one. Nothing is run. */
export function objectionTo(args: string[]): CommanderError | undefined {
  try {
    buildProgram().parse(args, { from: 'user' });
    return undefined;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? undefined : error;
  }
}

/** Fails the story unless each suggestion is one plain shell command: git's, or one that the CLI parses. */
export function withSoundSuggestions<Answered extends { next: NextStep[] }>(result: Answered): Answered {
  for (const { command } of result.next.filter((each) => !sound.has(each.command))) {
    const fault = faultIn(command);
    if (fault) throw new Error(`A result suggests \`${command}\`, but: ${fault}`);
    sound.add(command);
  }
  return result;
}

function faultIn(command: string): string | undefined {
  const words = parse(command, (name) => ({ expands: name }));
  if (!words.every((word) => typeof word === 'string')) return 'a shell would not pass it on as it is written';
  const [program, ...args] = words;
  if (program === 'git') return undefined;
  return program === 'landfall' ? objectionTo(args)?.message : 'it is neither landfall nor git';
}

export class CheckedClient extends Client {
  override async call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions,
  ): Promise<Result<Output<Name>>> {
    return withSoundSuggestions(await super.call(name, input, options));
  }
}
