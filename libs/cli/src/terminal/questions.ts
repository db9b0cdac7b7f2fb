import { interrupted } from '../program/interruption';
import { plainText } from './text';

// Standard output is kept for the result.
const onTerminal = { output: process.stderr, signal: interrupted };

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Each of these gives nothing if the person backs out. */
export async function askText(message: string): Promise<string | undefined> {
  const { text } = await import('@clack/prompts');
  return answered(await text({ message: plainText(message), ...onTerminal }));
}

export async function askSecret(message: string): Promise<string | undefined> {
  const { password } = await import('@clack/prompts');
  return answered(await password({ message: plainText(message), ...onTerminal }));
}

export async function askChoice(
  message: string,
  options: { value: string; label: string; hint?: string }[],
  initialValue?: string,
): Promise<string | undefined> {
  const { select } = await import('@clack/prompts');
  return answered(await select({ message, options, initialValue, ...onTerminal }));
}

export async function askChoices<Value extends string>(
  message: string,
  options: { value: Value; label: string; hint: string }[],
): Promise<Value[] | undefined> {
  const { multiselect } = await import('@clack/prompts');
  const answer = await multiselect<string>({ message, options, required: false, ...onTerminal });
  return typeof answer === 'symbol' ? undefined : (answer as Value[]);
}

function answered(answer: string | symbol): string | undefined {
  return typeof answer === 'symbol' ? undefined : answer.trim();
}
