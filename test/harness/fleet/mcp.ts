import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { buildProgram, outlinesOf } from '@landfall/cli';
import { Client, type RequestOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { systemNode } from '../deployment';
import { CLI, type Cli, type Reply } from './cli';
import { authorEnvironment } from './clone';
import { withSoundSuggestions } from './suggestions';

export type ToolReply<Data = object> = Omit<Reply<Data>, 'exit'>;

const outlines = outlinesOf(buildProgram());

/** The official MCP client, connected to `landfall mcp`. Close it when the story ends. */
export class Mcp {
  private constructor(readonly client: Client) {}

  /** The server starts in the CLI's folder, with its login. */
  static async beside(cli: Cli, ...flags: string[]): Promise<Mcp> {
    const env = { ...authorEnvironment(), ...cli.env } as Record<string, string>;
    const client = new Client({ name: 'story', version: '1.0.0' });
    await client.connect(
      new StdioClientTransport({ command: systemNode, args: [CLI, 'mcp', ...flags], cwd: cli.directory, env }),
    );
    return new Mcp(client);
  }

  async call<Data = object>(
    name: string,
    input: Record<string, unknown>,
    options?: RequestOptions,
  ): Promise<ToolReply<Data>> {
    const { content, structuredContent } = await this.client.callTool({ name, arguments: input }, options);
    assert.equal(JSON.stringify(content), JSON.stringify([{ type: 'text', text: JSON.stringify(structuredContent) }]));
    return withSoundSuggestions(structuredContent as ToolReply<Data>);
  }

  /** Takes the words of a command, as `Cli.run` does, and calls the tool that the server's instructions say it is. */
  run<Data = object>(checkout: string, ...args: string[]): Promise<ToolReply<Data>> {
    const command = outlines.findLast(({ words }) => words.every((word, at) => args[at] === word));
    assert(command);
    const flags = command.options.map(
      ({ name, takes, repeats }) =>
        [name, { type: takes === 'nothing' ? 'boolean' : 'string', multiple: repeats }] as const,
    );
    const { values, positionals } = parseArgs({
      args: args.slice(command.words.length),
      options: Object.fromEntries(flags),
      allowPositionals: true,
    });
    const input: Record<string, unknown> = { checkout, ...values };
    for (const { name, takes } of command.options) if (takes === 'number') input[name] &&= Number(input[name]);
    command.operands.forEach(
      ({ name, repeats }, at) => (input[name] = repeats ? positionals.slice(at) : positionals[at]),
    );
    return this.call(command.words.join('_'), input);
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
