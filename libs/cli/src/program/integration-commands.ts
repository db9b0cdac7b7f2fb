import { Argument, type Command } from 'commander';
import type { Shell } from '../completion/completion';
import type { InstructionsOptions } from '../instructions/instructions';
import type { WaitOptions } from '../waiting/deadline';
import { declare, duration, type Runs } from './declaration';

const SHELLS: Shell[] = ['bash', 'zsh', 'fish'];

export function declareIntegrationCommands(program: Command, runs: Runs): void {
  declare(program, 'mcp', "Serve the agent's verbs as MCP tools, over standard input and output", 'landfall mcp')
    .option('--wait <duration>', 'the longest that a call waits before it answers pending (default: 45s)', duration)
    .action(runs(async (options: WaitOptions) => (await import('../mcp/launch')).launchMcp(program, options)));

  declare(program, 'instructions', "Keep Landfall's section of AGENTS.md current", 'landfall instructions --check')
    .option('--check', 'write nothing, and fail if the section is missing or out of date')
    .action(
      runs(async (options: InstructionsOptions) =>
        (await import('../instructions/instructions')).instructions(options),
      ),
    );

  declare(program, 'completion', 'Print a script that completes commands and flags', 'landfall completion bash')
    .addArgument(new Argument('<shell>').choices(SHELLS))
    .action(runs(async (shell: Shell) => (await import('../completion/completion')).completion(program, shell)));
}
