import { behindTrunkPolicy } from '@landfall/contracts/plain';

const PURPOSE = 'Work reaches the trunk through Landfall, a merge queue. Never push to the trunk or merge into it.';

/** How an agent works with Landfall. Every word is read by every agent on every task, so each must earn its place. */
const POLICIES = [
  'Start each task with `landfall start NAME`. Edit and commit in the checkout that it makes (`data.path`), and run the rest there.',
  'Prove the commit with `landfall done`, then land it with `landfall accept`. It has landed only when that succeeds. When the task is over, `landfall worktree drop`.',
  'Every result lists what to run in `next`. If lost, run `landfall status`.',
  behindTrunkPolicy(),
  '`pending` is no failure: the work goes on. Follow `next`, usually `landfall await`, and change nothing while `done` is pending.',
  '`awaiting_declaration` and `awaiting_judgment` ask questions that tests cannot answer. Read `diff` (your change), `since.diff` (what changed after your last answer) and the files; `landfall show --composition RECEIPT --file PATH`, with the receipt in `composition`, gives one as combined with the work of others. Answer promptly with the command in `next`: `--met ID` only if you checked that it holds. If not, fix it and prove again, or say `--unmet ID --why REASON`. Never say met just to land.',
  '`composition_stale`: the trunk moved. Run `landfall accept` again, and judge afresh what it asks.',
  '`gate_failed`: read `landfall logs`, fix the cause, commit and prove again. If `accept` returned it, or `conflict`, first run `landfall update`; settle any conflict, `git add`, and update again. Never weaken a test or `landfall.toml` to pass. `rejected`: act on the reason given.',
  "`awaiting_approval` and `awaiting_variance` wait for an owner: stop, and pass on the owner's command from `next`. Never approve, or use `--confirmed` unless an owner told you to for this commit.",
];

const IN_A_SHELL = 'Add `--json` to any command to get its result as one object.';

const AS_TOOLS =
  'Each command here and in `next` is the tool of that name, and its flags are the arguments: `landfall done --met plan` is done with {"checkout": "/its/path", "met": ["plan"]}.';

export function shellInstructions(): string {
  return compile(IN_A_SHELL);
}

export function mcpInstructions(): string {
  return compile(AS_TOOLS);
}

function compile(howToCall: string): string {
  return [`${PURPOSE} ${howToCall}`, '', ...POLICIES.map((policy) => `- ${policy}`)].join('\n');
}
