import type { EffortView } from '@landfall/contracts';
import type { VNode } from 'preact';
import { amend } from '../frame/address';
import { useScene } from '../frame/scene';
import { number } from '../text/amounts';
import { legible } from '../text/legible';
import { ACTIVITIES, type Activity } from './activity';

export interface Member {
  view: EffortView;
  doing: Activity;
  summary: string;
}

interface Group {
  doing: Activity;
  members: Member[];
}

/** The tiles are for the eye and the mouse: the table says the same to everyone. `cut` means that there are more. */
export function Swarm({ groups, cut }: { groups: Group[]; cut: boolean }): VNode {
  const { query, overview, linkTo } = useScene();
  const { waiting, proving } = overview;
  const counted: Partial<Record<Activity, number>> = query.search
    ? {}
    : { owner: waiting.owner, judging: waiting.agent, line: waiting.line, proving };
  const amountOf = ({ doing, members }: Group): string => {
    const whole = cut ? counted[doing] : members.length;
    return whole === undefined ? `${number(members.length)}+` : number(whole);
  };
  const choose = (doing: Activity): void =>
    amend({ query: { doing: query.doing === doing ? undefined : doing, page: undefined } });
  return (
    <section class="card swarm" aria-label="What the efforts are doing">
      {groups.map(({ doing, members }) => (
        <div key={doing} class={`group ${ACTIVITIES[doing][0]}`}>
          <button aria-pressed={query.doing === doing} onClick={() => choose(doing)}>
            <span>{ACTIVITIES[doing][1]}</span> <strong>{amountOf({ doing, members })}</strong>
          </button>
          <div class="tiles" aria-hidden="true">
            {members.map(({ view: { effort, agent } }) => (
              <a
                key={effort}
                tabindex={-1}
                href={linkTo('effort', { name: effort })}
                title={legible(`${effort} · ${agent}`)}
              />
            ))}
          </div>
        </div>
      ))}
    </section>
  );
}
