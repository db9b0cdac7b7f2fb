import { createContext, Script } from 'node:vm';
import { hljs, languageOf } from './languages';

/** How much one page may have coloured. The rest of it is plain. */
const MOST_CHARACTERS = 120_000;
/** Some grammars take quadratic time or worse on odd text, and the merge queue may be waiting for this thread. */
const MOST_MS = 400;

/** Not a sandbox: a script's timeout is the only way to stop a regular expression that is under way. */
const timed = { script: new Script('work()'), context: createContext({}) };

/** Turns lines of source into lines of HTML, within one page's allowance. */
export class Highlighter {
  private characters = MOST_CHARACTERS;
  private ms = MOST_MS;

  /** Text is escaped, and each line closes the spans that it opens. */
  htmlOf(path: string, lines: string[]): string[] {
    const language = languageOf(path);
    const text = lines.join('\n');
    const affordable = language && text.length <= this.characters && this.ms > 0;
    const html = affordable ? this.coloured(text, language) : undefined;
    return html ? balancedLines(html) : lines.map(escaped);
  }

  private coloured(text: string, language: string): string | undefined {
    // A grammar is compiled on its first use, and that must not be cut short.
    hljs.highlight('', { language });
    const began = performance.now();
    timed.context.work = () => hljs.highlight(text, { language, ignoreIllegals: true }).value;
    try {
      return timed.script.runInContext(timed.context, { timeout: Math.ceil(this.ms) }) as string;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      return undefined;
    } finally {
      this.characters -= text.length;
      this.ms -= performance.now() - began;
    }
  }
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

/** A comment or a string may span lines. Each run of text keeps only its innermost span, which gives its colour. */
function balancedLines(html: string): string[] {
  const open: string[] = [];
  return html.split('\n').map((line) => {
    let balanced = '';
    for (const part of line.split(/(<[^>]*>)/)) {
      if (part === '</span>') open.pop();
      else if (part.startsWith('<')) open.push(part);
      else if (part) balanced += open.length > 0 ? `${open.at(-1)}${part}</span>` : part;
    }
    return balanced;
  });
}
