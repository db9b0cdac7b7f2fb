import fc from 'fast-check';
import type { Ledger, Verdict } from '../oracle/ledger';
import type { Author } from './author';
import type { Patience } from './calls';
import { EFFORTS, type Run } from './run';
import { toAnswer, toConfirm } from './targets';

type Command = fc.AsyncCommand<Ledger, Run>;

export const leaning = fc.constantFrom<Verdict>('met', 'met', 'unmet');
const patience = fc.constantFrom<Patience>(null, null, 0, 40, 120, 1000, 1000);
const who = fc.nat(EFFORTS.length - 1);
const age = fc.constantFrom(0, 0, 0, 1);

function command<Choices>(
  name: string,
  choices: fc.Arbitrary<Choices>,
  act: (run: Run, choices: Choices) => Promise<unknown>,
  applies: (ledger: Ledger, choices: Choices) => boolean = () => true,
): fc.Arbitrary<Command> {
  return choices.map((chosen) => {
    const title = `${name}(${JSON.stringify(chosen)})`;
    return {
      toString: () => title,
      check: (ledger) => applies(ledger as Ledger, chosen),
      async run(_, run) {
        run.calls.transcript.push(title);
        run.tally.commands++;
        await act(run, chosen);
        await run.audit();
      },
    };
  });
}

const submit = command('submit', fc.record({ who, leaning, patience }), async (run, { who, leaning, patience }) => {
  const author = run.authors[who] as Author;
  if (run.hasLanded(author)) await run.revise(author, { updates: false, editsRow: true, leaning });
  await run.calls.submit(author.effort, author.commit, patience);
});

const replace = command(
  'replace',
  fc.record({ who, updates: fc.boolean(), editsRow: fc.boolean(), leaning, patience }),
  async (run, { who, patience, ...revision }) => {
    const author = run.authors[who] as Author;
    await run.revise(author, revision);
    await run.calls.submit(author.effort, author.commit, patience);
  },
);

const answer = command(
  'answer',
  fc.record({ who, age, leaning, patience }),
  async (run, choices) => {
    const serving = toAnswer(run.ledger, choices);
    if (serving) await run.calls.answer(serving, choices.leaning, choices.patience);
  },
  (ledger, choices) => toAnswer(ledger, choices) !== undefined,
);

const confirm = command(
  'confirm',
  fc.record({ who, age, patience }),
  async (run, choices) => {
    const serving = toConfirm(run.ledger, choices);
    if (serving) await run.calls.confirm(serving, choices.patience);
  },
  (ledger, choices) => toConfirm(ledger, choices) !== undefined,
);

const push = command('push', fc.record({ watched: fc.boolean() }), (run, { watched }) => run.push(watched));
const prune = command('prune', fc.constant({}), (run) => run.prune());
const crash = command('crash', fc.constant({}), (run) => run.crash());

const weights = [
  [submit, 12],
  [answer, 14],
  [confirm, 10],
  [replace, 3],
  [push, 3],
  [prune, 2],
  [crash, 1],
] as const;

export const commands = fc.commands([fc.oneof(...weights.map(([arbitrary, weight]) => ({ arbitrary, weight })))], {
  maxCommands: 80,
  size: 'max',
});
