import { parse } from 'shell-quote';
import ts from 'typescript';

/** A `landfall` command as some text gives it. */
export interface Written {
  args: string[];
  /** It may leave out what is required, as a mention in a sentence does. */
  partial: boolean;
}

/** Stands for a value that is computed. It passes for a name, a number or a commit. */
const SOME_VALUE = '1234567';
/** The manual's names for values that the CLI checks. */
const PLACEHOLDER = /\b(N|COMMIT)\b/;

/** Every `step([...])` whose verb is written out, and every command that a string is or mentions. */
export function commandsInSource(source: string): Written[] {
  const found: Written[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node) && node.expression.getText() === 'step') found.push(...stepIn(node.arguments[0]));
    if (ts.isPropertyAssignment(node) && node.name.getText() === 'command')
      found.push(...commandsInShell(textOf(node.initializer)));
    if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node))
      found.push(...mentionsIn(textOf(node)).filter(({ args }) => args[0] !== SOME_VALUE));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('source.ts', source, ts.ScriptTarget.Latest, true));
  return found;
}

export function commandsInMarkdown(markdown: string): Written[] {
  const blocks = [...markdown.matchAll(/^ *```sh\n([^]*?)^ *```/gm)].map(([, block = '']) => block);
  return [...blocks.flatMap(commandsInShell), ...mentionsIn(markdown)];
}

function mentionsIn(prose: string): Written[] {
  return [...prose.matchAll(/`(landfall [^`]+)`/g)]
    .flatMap(([, code = '']) => commandsInShell(code.replaceAll('\n', ' ')))
    .filter(({ args }) => args[0] !== 'COMMAND')
    .map(({ args }) => ({ args: args.map((arg) => arg.replace(PLACEHOLDER, SOME_VALUE)), partial: true }));
}

function commandsInShell(script: string): Written[] {
  const commands: string[][] = [];
  for (const line of script.replaceAll('\\\n', ' ').split('\n')) {
    commands.push([]);
    for (const token of parse(line, () => SOME_VALUE)) {
      if (typeof token === 'string') commands.at(-1)?.push(token);
      else if ('pattern' in token) commands.at(-1)?.push(token.pattern);
      else commands.push([]);
    }
  }
  return commands.flatMap((words) => {
    const [program, ...args] = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
    return program === 'landfall' ? [{ args, partial: false }] : [];
  });
}

function stepIn(words: ts.Expression | undefined): Written[] {
  if (!words || !ts.isArrayLiteralExpression(words) || !words.elements.slice(0, 1).some(ts.isStringLiteral)) return [];
  const args = words.elements.flatMap((word) => (ts.isSpreadElement(word) ? flagsIn(word) : textOf(word)));
  return [{ args, partial: words.elements.some(ts.isSpreadElement) }];
}

/** Of a spread such as `...flagged('--met', ids)`, only the flag can be known. */
function flagsIn({ expression }: ts.SpreadElement): string[] {
  const given = ts.isCallExpression(expression) ? expression.arguments.map(textOf) : [];
  return given.filter((each) => each.startsWith('--')).flatMap((flag) => [flag, SOME_VALUE]);
}

function textOf(node: ts.Node): string {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (!ts.isTemplateExpression(node)) return SOME_VALUE;
  return [node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join(SOME_VALUE);
}
