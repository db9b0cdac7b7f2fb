import { expect, it } from '@jest/globals';
import type { Command } from 'commander';
import { parse } from 'shell-quote';
import { duration } from './declaration';
import { buildProgram } from './program';

const wordsOf = (command: Command): string[] => (command.parent ? [...wordsOf(command.parent), command.name()] : []);
const below = (command: Command): Command[] => command.commands.flatMap((each) => [each, ...below(each)]);

it.each(below(buildProgram()).map((command) => wordsOf(command).join(' ')))('%s has an example that parses', (name) => {
  let help = '';
  const ask = () =>
    buildProgram({ print: (text) => (help += text) }).parse([...name.split(' '), '--help'], { from: 'user' });
  expect(ask).toThrow();
  const example = /Example:\n {2}landfall ([^<\n]+)/.exec(help)?.[1] ?? '';
  expect(example.startsWith(name)).toBe(true);

  let chosen = 0;
  buildProgram({ choose: () => chosen++ }).parse([...(parse(example) as string[]), '--json'], { from: 'user' });
  expect(chosen).toBe(1);
});

it.each([
  'done --wait 30',
  'done --wait 5parsecs',
  'up --port 70000',
  'approve fix',
  'status extra',
  'admin token create',
])('refuses %s', (line) => {
  expect(() => buildProgram().parse(line.split(' '), { from: 'user' })).toThrow(/^error:/);
});

it('reads durations', () => {
  expect(['0s', '0', '1m30s', '2d'].map(duration)).toEqual([0, 0, 90_000, 172_800_000]);
});
