import { type MethodOutline, UNDETERMINED } from '@landfall/contracts';
import type { VNode } from 'preact';
import { Cited } from '../parts/cite';
import { Section } from '../parts/frame';
import { Limits } from '../parts/limits';
import { Member } from '../parts/member';
import { useReview } from '../parts/place';
import { Words } from '../parts/text';
import { anchors } from '../passages';

const OPEN = { value: UNDETERMINED, meaning: 'The records do not settle it.' };

export function ProfilePage(): VNode {
  const { overview, members } = useReview();
  return (
    <Member member="profile">
      {overview.identity.method.axes.map((axis) => (
        <Axis axis={axis} />
      ))}
      {members['profile-verification'].limits.length > 0 && (
        <Section id="limits" heading="Limits">
          <Limits judgment="profile-verification" />
        </Section>
      )}
    </Member>
  );
}

function Axis({ axis }: { axis: MethodOutline['axes'][number] }): VNode | null {
  const chosen = useReview().members.profile.values.find((each) => each.axis === axis.id);
  if (!chosen) return null;
  const values = axis.values.some(({ value }) => value === chosen.value) ? axis.values : [...axis.values, OPEN];
  return (
    <section class="axis" id={anchors.axis(axis.id)}>
      <p class="label">{axis.id}</p>
      <h2>
        <Words text={axis.question} />
      </h2>
      <ul class="values">
        {values.map(({ value, meaning }) => (
          <li class={value === chosen.value ? 'chosen' : undefined}>
            <b>
              {value}
              {value === chosen.value && <span class="unshown"> (chosen)</span>}
            </b>{' '}
            <Words text={meaning} />
          </li>
        ))}
      </ul>
      <Cited claim={chosen} />
    </section>
  );
}
