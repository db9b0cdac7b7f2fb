import type { Actor } from '@landfall/contracts';
import type { VNode } from 'preact';
import { number } from '../text/amounts';
import { type Address, hashOf, type ViewName } from './address';
import type { Scene } from './scene';
import { switchTheme } from './theme';

/** Each leads to its first view, and is current on any of them. */
const TABS: [string, ViewName, ...ViewName[]][] = [
  ['Line', 'line'],
  ['Inbox', 'inbox'],
  ['Fleet', 'fleet', 'effort', 'run'],
  ['History', 'history', 'landing'],
  ['Report', 'report'],
  ['Analysis', 'analysis'],
];

interface Props {
  me: Actor;
  names: string[];
  address: Address;
  waiting: number;
  live: boolean;
  linkTo: Scene['linkTo'];
  leave: () => Promise<void>;
}

export function Masthead({ me, names, address, waiting, live, linkTo, leave }: Props): VNode {
  const current = TABS.find(([, ...views]) => views.includes(address.view as ViewName))?.[1] ?? 'line';
  const turnTo = (repository: string): void => location.assign(hashOf({ repository, view: current, query: {} }));
  return (
    <header class="masthead">
      <a class="brand" href={linkTo('line')} aria-label="Landfall">
        <img src="icon.svg" alt="" width="26" height="26" />
        <span>Landfall</span>
      </a>
      <select
        aria-label="Repository"
        value={address.repository}
        onChange={({ currentTarget }) => turnTo(currentTarget.value)}
      >
        {[...new Set([...names, address.repository])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <nav aria-label="Views">
        {TABS.map(([title, view]) => (
          <a key={view} href={linkTo(view)} aria-current={view === current ? 'page' : undefined}>
            {title}
            {view === 'inbox' && <span class={waiting > 0 ? 'count due' : 'count'}>{number(waiting)}</span>}
          </a>
        ))}
      </nav>
      <div class="account">
        <span class={live ? 'pulse good' : 'pulse bad'} role="status">
          {live ? 'Live' : 'Reconnecting'}
        </span>
        <span class="me">{me.name === me.role ? me.name : `${me.name} · ${me.role}`}</span>
        <button class="quiet theme" aria-label="Switch between light and dark" onClick={switchTheme} />
        <button class="quiet" onClick={() => void leave()}>
          Sign out
        </button>
      </div>
    </header>
  );
}
