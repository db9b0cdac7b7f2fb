import { type DeskAction, isUnderWay, shortId, succeed } from '@landfall/contracts/plain';
import { approve, reject } from '../judgments/decide';
import { show } from '../judgments/show';
import type { ChildOptions } from '../sessions/child';
import { installedAgents, usersEditor, usersShell } from '../sessions/programs';
import { openAgent, openEditor, openShell } from '../sessions/sessions';
import type { Venue } from '../sessions/venue';
import { askText } from '../terminal/questions';
import type { Reply } from '../terminal/reply';
import type { Row } from './survey';

export interface Offer {
  label: string;
  hint?: string;
  act: () => Promise<Reply>;
}

interface Situation extends Row {
  /** The effort's checkout, if it is on this machine. */
  venue?: Venue;
  options: ChildOptions;
}

/** Keyed by the registered actions, so the desk can offer nothing that lacks a policy. The order is the menu's. */
const actions: Record<DeskAction, (situation: Situation) => Offer[]> = {
  'desk show': ({ effort, view, decision }) => {
    if (!view?.submission || !isUnderWay(view.submission.state)) return [];
    const composition = decision?.composition ?? undefined;
    const hint = composition ? 'combined with the trunk' : shortId(view.submission.commit);
    return [{ label: 'Read the change', hint, act: () => show(effort, { composition, json: true }) }];
  },
  'desk approve': ({ effort, decision }) => {
    if (!decision) return [];
    const variance = decision.checkpoints.map(({ id }) => id);
    const label = variance.length > 0 ? `Approve, although ${variance.join(', ')} is unmet` : 'Approve';
    const terms = { variance, composition: decision.composition ?? undefined };
    return [
      { label, hint: shortId(decision.commit), act: () => approve([{ effort, commit: decision.commit }], terms) },
    ];
  },
  'desk reject': ({ effort, decision }) =>
    decision
      ? [{ label: 'Reject', hint: 'with a reason for its agent', act: () => rejectWithReason(effort, decision.commit) }]
      : [],
  'desk shell': ({ venue, options }) =>
    venue ? [{ label: 'Open a shell', hint: usersShell(), act: () => openShell('desk shell', venue, options) }] : [],
  'desk edit': ({ venue, options }) => {
    const hint = usersEditor();
    return venue && hint ? [{ label: 'Open an editor', hint, act: () => openEditor('desk edit', venue, options) }] : [];
  },
  'desk agent': ({ venue, options }) =>
    venue
      ? installedAgents().map(({ name, program }) => ({
          label: `Start ${name}`,
          hint: program,
          act: () => openAgent('desk agent', venue, [program], options),
        }))
      : [],
};

export function offersFor(row: Row, here: Venue, options: ChildOptions): Offer[] {
  const venue = row.path === undefined ? undefined : { ...here, path: row.path, effort: row.effort };
  return Object.values(actions).flatMap((offers) => offers({ ...row, venue, options }));
}

async function rejectWithReason(effort: string, commit: string): Promise<Reply> {
  const why = await askText(`Why is ${effort} rejected?`);
  return why ? reject(effort, { why, commit }) : { ...succeed({}), view: () => ['Nothing was decided.'] };
}
