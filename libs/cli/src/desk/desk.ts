import { intro, log, outro } from '@clack/prompts';
import { type Outcome, refuse, step, succeed } from '@landfall/contracts/plain';
import { interrupted } from '../program/interruption';
import type { ChildOptions } from '../sessions/child';
import { findVenue, type Venue } from '../sessions/venue';
import { askChoice, canAsk } from '../terminal/questions';
import { type Reply, textOf } from '../terminal/reply';
import { paint } from '../terminal/style';
import { plainLine } from '../terminal/text';
import { offersFor } from './actions';
import { survey } from './survey';
import { detailLines, rowLabels, titleLines } from './views';

const onTerminal = { output: process.stderr };

// No branch can have a colon in its name, so these are never taken for efforts.
const REFRESH = ':refresh';
const LEAVE = ':leave';

export async function desk(options: ChildOptions): Promise<Reply> {
  if (!canAsk()) {
    return refuse('invalid_arguments', 'The desk needs a terminal, so nothing was opened.', [
      step(['status', '--all'], 'to list the fleet'),
      step(['inbox'], 'to list the decisions that wait'),
    ]);
  }
  const first = await findVenue();
  if (!first.ok) return first;
  intro(`${paint.bold('Landfall desk')} ${paint.dim('Esc goes back')}`, onTerminal);
  let chosen = first.data.effort ?? undefined;
  let here: Outcome<Venue> = first;
  while (here.ok && !interrupted.aborted) {
    chosen = await pickEffort(here.data, chosen);
    if (chosen === undefined || chosen === LEAVE) break;
    if (chosen !== REFRESH) await attendTo(chosen, here.data, options);
    here = await findVenue();
  }
  outro('Desk closed.', onTerminal);
  return here.ok ? succeed({}) : here;
}

async function pickEffort(here: Venue, last: string | undefined): Promise<string | undefined> {
  const seen = await survey(here);
  log.message(titleLines(seen), onTerminal);
  const labels = rowLabels(seen.rows);
  const choices = [
    ...seen.rows.map(({ effort }, at) => ({ value: effort, label: labels[at] ?? '' })),
    { value: REFRESH, label: 'Refresh' },
    { value: LEAVE, label: 'Quit' },
  ];
  return askChoice('Which effort?', choices, seen.rows[0]?.decision ? undefined : last);
}

/** Stays with one effort until the person goes back, or its decision has been made. */
async function attendTo(effort: string, here: Venue, options: ChildOptions): Promise<void> {
  for (let waited = false; !interrupted.aborted;) {
    const row = (await survey(here)).rows.find((each) => each.effort === effort);
    if (!row || (waited && !row.decision)) return;
    waited = row.decision !== undefined;
    log.message(detailLines(row), onTerminal);
    const offers = offersFor(row, here, options);
    const choices = offers.map(({ label, hint }, at) => ({ value: String(at), label, hint: hint && plainLine(hint) }));
    const offer = offers[Number(await askChoice('What now?', [...choices, { value: 'back', label: 'Back' }]))];
    if (!offer) return;
    const said = textOf({ ...(await offer.act()), next: [] }).trimEnd();
    if (said) log.message(said, onTerminal);
  }
}
