import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';

/** A request, in terms that no one API owns. */
export interface Heard {
  model: string;
  system: string;
  /** What the user and the tools have said, in order. */
  told: string[];
  /** How many replies the model has given. */
  replies: number;
  tools: { name: string; schema: object }[];
  body: Record<string, unknown>;
}

export interface ToolCall {
  name: string;
  /** A string is sent as it is, in place of JSON. */
  input: unknown;
}

export interface Said {
  text?: string;
  calls?: ToolCall[];
  /** It ran into its limit of tokens, or was withheld. */
  stop?: 'length' | 'refusal';
  /** For Chat Completions: as some compatible servers do, it counts no tokens and ends with `eos`. */
  loose?: true;
}

export interface Event {
  event?: string;
  data: object | string;
}

/** One API's streaming format. */
export interface Wire {
  path: string;
  keyIn(headers: IncomingHttpHeaders): string | undefined;
  /** Throws at a request that the API would refuse. */
  hear(body: unknown, headers: IncomingHttpHeaders): Omit<Heard, 'body'>;
  events(said: Said, model: string): Event[];
  error(status: number, message: string, code?: string): object;
  /** An error after the stream has begun. */
  overloaded: Event;
}

/** What every reply claims to have cost. Of the input, `cached` came from a cache. */
export const TOKENS = { input: 1000, cached: 600, output: 50 };

export const toolName = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);

/** All three APIs want an object at the top of a tool's schema, and no union there. */
export const objectSchema = z
  .looseObject({ type: z.literal('object') })
  .refine((schema) => !['anyOf', 'oneOf', 'allOf'].some((keyword) => keyword in schema), 'no union at the top');

export function argumentsOf({ input }: ToolCall): string {
  return typeof input === 'string' ? input : JSON.stringify(input);
}

export function halves(text: string): string[] {
  return [text.slice(0, text.length / 2), text.slice(text.length / 2)];
}

export function demand(holds: boolean, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}

export function demandResults(calls: string[], results: string[]): void {
  const [called, answered] = [calls, results].map((ids) => ids.toSorted().join());
  demand(called === answered, `The tool calls [${called}] do not match the results [${answered}]`);
}
