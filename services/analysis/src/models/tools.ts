import { type Job, operations, type Outcome, succeed } from '@landfall/contracts';
import { jsonSchema, type Tool, type ToolSet } from 'ai';
import { z } from 'zod';
import type { Claim } from './claim';
import { toolSchema } from './tool-schema';

export const ANSWER_TOOL = 'submit_answer';

interface Reader {
  description: string;
  input: z.ZodObject;
  read(claim: Claim, fields: object): Promise<Outcome<string[]>>;
}

const readers: Record<string, Reader> = {
  list_files: {
    description: 'List a folder of the source, by default its root. With `deep`, list every file below it',
    input: operations['analysis.ls'].input.pick({ path: true, offset: true }).extend({ deep: z.boolean().optional() }),
    async read(claim, fields) {
      const listed = await claim.ask('analysis.ls', { ...fields, limit: 200 });
      if (!listed.ok) return listed;
      const { entries, next_offset } = listed.data;
      const lines = entries.map(({ path, lines, unread }) => `${path} (${unread ?? `${lines} lines`})`);
      return succeed([...lines, ...more('offset', next_offset)]);
    },
  },
  search_source: {
    description: 'Find the lines of the source that match a pattern',
    input: operations['analysis.search'].input.omit({ job: true, limit: true }),
    async read(claim, fields) {
      const found = await claim.ask('analysis.search', fields);
      if (!found.ok) return found;
      const lines = found.data.matches.map(({ path, line, text }) => `${path}:${line}: ${text}`);
      return succeed([...lines, ...more('offset', found.data.next_offset)]);
    },
  },
  read_file: {
    description: 'Read a file of the source, with each line numbered. `from` is the first line, and `lines` how many',
    input: operations['analysis.read'].input.pick({ path: true, from: true, lines: true }).required({ path: true }),
    async read(claim, fields) {
      const page = await claim.ask('analysis.read', fields);
      return page.ok ? succeed([page.data.text, ...more('from', page.data.next)]) : page;
    },
  },
};

/**
 * The answer is a tool's input, and no tool is strict. The strict modes take no optional field (OpenAI) or no bound on
 * a length (Anthropic), and many compatible servers cannot mix tools with a response format.
 */
export function toolsFor(job: Job): ToolSet {
  const reading = Object.entries(job.commit === null ? {} : readers).map(
    ([name, { description, input }]) => [name, declared(description, z.toJSONSchema(input, { io: 'input' }))] as const,
  );
  return { ...Object.fromEntries(reading), [ANSWER_TOOL]: declared('Give your whole answer to the job', job.schema) };
}

/** What a model is told in return for a call of one of the tools that read. */
export async function readFor(claim: Claim, tool: string, input: unknown): Promise<string> {
  // Models often fill in a field that they mean to leave out.
  const fields = Object.entries(Object(input) as object).filter(([, value]) => value !== null && value !== '');
  const outcome = await readers[tool]?.read(claim, Object.fromEntries(fields));
  if (!outcome?.ok) return `That was refused: ${outcome?.error.message ?? 'there is no such tool'}`;
  return outcome.data.join('\n') || 'There is nothing.';
}

/** Unless it is told otherwise, OpenAI makes a tool strict, and with that all of its fields required. */
function declared(description: string, schema: Record<string, unknown>): Tool {
  return { description, inputSchema: jsonSchema(toolSchema(schema)), strict: false };
}

function more(field: string, next: number | null): string[] {
  return next === null ? [] : [`[There is more: call again with "${field}": ${next}]`];
}
