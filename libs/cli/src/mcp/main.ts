import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { type Outcome, refuse, step } from '@landfall/contracts/plain';
import { mcpInstructions } from '../instructions/policies';
import type { Outline } from '../program/outline';
import { exitCodeOf, jsonOf } from '../terminal/reply';
import { type Caller, Calls } from './calls';
import { mayAct } from './role';
import { type Tool, toolsOf } from './tools';

export interface McpSettings {
  /** The path of the CLI's bundle. */
  cli: string;
  version: string;
  outlines: Outline[];
  longestWaitMs: number;
  stop: AbortSignal;
}

/** Success, a question and `pending`: none of them means that the call went wrong. */
const ORDINARY_EXITS = [0, 3, 5];

/** Serves until the client closes standard input, or `stop` is aborted. */
export async function serve({ cli, version, outlines, longestWaitMs, stop }: McpSettings): Promise<void> {
  const calls = new Calls(cli, longestWaitMs);
  const ended = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    stop.addEventListener('abort', resolve);
    if (stop.aborted) resolve(undefined);
  });
  const connection = serveStdio(() => {
    const server = new McpServer({ name: 'landfall', version }, { instructions: mcpInstructions() });
    for (const tool of toolsOf(outlines, longestWaitMs)) register(server, tool, calls);
    return server;
  });
  await ended;
  await connection.close();
  await calls.close();
}

function register(server: McpServer, tool: Tool, calls: Calls): void {
  const verb = tool.words.join(' ');
  // The SDK would refuse a wrong argument in prose. It only publishes the schema, so that a refusal is a result too.
  const inputSchema = { '~standard': { ...tool.input['~standard'], validate: (value: unknown) => ({ value }) } };
  server.registerTool(
    tool.name,
    { description: `${tool.summary}. The same as \`landfall ${verb}\`.`, inputSchema, annotations: tool.annotations },
    async (given, context): Promise<CallToolResult> => {
      const outcome = await answer(tool, given, calls, callerOf(context));
      const text = jsonOf(verb, outcome);
      return {
        content: [{ type: 'text', text }],
        structuredContent: JSON.parse(text) as Record<string, unknown>,
        isError: !ORDINARY_EXITS.includes(exitCodeOf(outcome)),
      };
    },
  );
}

async function answer(tool: Tool, given: unknown, calls: Calls, caller: Caller): Promise<Outcome<unknown>> {
  const input = tool.input.safeParse(given);
  if (!input.success) {
    return refuse('invalid_arguments', `${z.prettifyError(input.error)}\nNothing was done.`, [
      step([...tool.words, '--help'], "in a shell, to see how it is used; the tool's schema says the same"),
    ]);
  }
  const allowed = tool.annotations.readOnlyHint ? undefined : await mayAct();
  return allowed?.ok === false ? allowed : calls.answer(tool, input.data, caller);
}

function callerOf({ mcpReq }: ServerContext): Caller {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return {
    signal: mcpReq.signal,
    report(message): void {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
    },
  };
}
