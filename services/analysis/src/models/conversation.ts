import { faultsText } from '@landfall/contracts';
import type { ToolResultPart } from 'ai';
import { isJudge } from '../plan/step';
import { estimateTokens, type Question, type Reply } from './call';
import type { Claim } from './claim';
import { openingOf } from './opening';
import { replyTo } from './retries';
import type { Model, ModelSettings } from './settings';
import { ANSWER_TOOL, readFor } from './tools';

/** With neither, the work was called off. */
export interface Ending {
  accepted?: true;
  failure?: string;
}

const READING_STEPS = 60;
/** How many replies in a row may neither read nor answer. */
const IDLE_STEPS = 4;

const NO_CALL = `Only a call of ${ANSWER_TOOL} counts as an answer.`;
const BAD_CALL = 'That named none of your tools, or its input was not JSON. Nothing was done.';
const READING_CLOSED = `There is no room to read that. Call ${ANSWER_TOOL} now, and say in it what you could not check.`;

export async function converse(claim: Claim, settings: ModelSettings): Promise<Ending> {
  const opening = await openingOf(claim);
  if (!opening.ok) return { failure: opening.error.message };
  const model = isJudge(claim.job) ? settings.judge : settings.author;
  return new Conversation(claim, model, settings, opening.data).hold();
}

/**
 * One job, from a fresh context to its answer. Messages are only ever added: to drop an old one would forfeit the
 * provider's cache, and leave a judge with verdicts on evidence that it no longer has. So when the window fills, reading
 * closes.
 */
class Conversation {
  /** Tokens that may still be read. The rest of the window is for an answer, and for one more after its faults. */
  private room: number;
  private steps = 0;
  private idleSteps = 0;

  constructor(
    private readonly claim: Claim,
    private readonly model: Model,
    private readonly settings: ModelSettings,
    private readonly question: Question,
  ) {
    this.room = this.roomAfter(estimateTokens(question));
  }

  async hold(): Promise<Ending> {
    const { claim, model, settings, question } = this;
    if (this.room < 0) {
      const needed = settings.contextTokens - this.room;
      return {
        failure: `The job needs a window of about ${needed} tokens, which is past LANDFALL_MODEL_CONTEXT_TOKENS.`,
      };
    }
    while (this.idleSteps < IDLE_STEPS) {
      const reply = await replyTo(question, model, settings, claim);
      const ending = 'said' in reply ? await this.follow(reply) : reply;
      if (ending) return ending;
    }
    return { failure: `${model.name} gave no answer in ${this.steps} replies, although it was asked for one` };
  }

  private async follow({ said, calls, tokens }: Reply): Promise<Ending | undefined> {
    this.steps++;
    this.idleSteps++;
    this.room = this.roomAfter(tokens.input + tokens.output);
    const answer = calls.findLast(({ toolName }) => toolName === ANSWER_TOOL);
    const results: ToolResultPart[] = [];
    for (const call of calls) {
      const value = await this.obey(call, call === answer);
      if (typeof value !== 'string') return value;
      const { toolCallId, toolName } = call;
      results.push({ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } });
    }
    this.question.messages.push(
      ...said,
      results.length > 0 ? { role: 'tool', content: results } : { role: 'user', content: NO_CALL },
    );
    return undefined;
  }

  private async obey(
    { toolName, input, invalid }: Reply['calls'][number],
    isAnswer: boolean,
  ): Promise<string | Ending> {
    if (invalid) return BAD_CALL;
    if (toolName !== ANSWER_TOOL) return this.read(toolName, input);
    return isAnswer ? this.answer(input) : 'Only the last answer of a reply counts.';
  }

  private async read(tool: string, input: unknown): Promise<string> {
    if (this.steps > READING_STEPS) return READING_CLOSED;
    const text = await readFor(this.claim, tool, input);
    if (estimateTokens(text) > this.room) return READING_CLOSED;
    this.room -= estimateTokens(text);
    this.idleSteps = 0;
    return text;
  }

  private async answer(answer: unknown): Promise<string | Ending> {
    const submitted = await this.claim.submit(answer);
    if (submitted.ok) return { accepted: true };
    if (submitted.error.code !== 'invalid_output') return { failure: submitted.error.message };
    this.idleSteps = 0;
    return submitted.data.attempts_left ? faultsText(submitted.data.faults ?? []) : {};
  }

  private roomAfter(tokens: number): number {
    return this.settings.contextTokens - 2 * this.settings.outputTokens - tokens;
  }
}
