import { basename } from 'node:path';
import paint from 'picocolors';

export function heading(title: string): void {
  console.log(`\n${paint.bold(paint.underline(title))}`);
}

export function say(...lines: string[]): void {
  console.log(`\n${lines.join('\n')}`);
}

export function showCommand(directory: string, line: string): void {
  console.log(`\n  ${paint.dim(`${basename(directory)} $`)} ${paint.bold(paint.cyan(line))}`);
}

export function showOutput(output: string): void {
  console.log(output.trimEnd().replace(/^(?=.)/gm, '  '));
}
