import type { Judgment } from '@landfall/reviews';
import type { VNode } from 'preact';
import { JUDGES } from '../glossary';
import { Cited } from './cite';
import { useReview } from './place';

export function Limits({ judgment }: { judgment: Judgment }): VNode {
  const { limits } = useReview().members[judgment];
  return (
    <>
      {limits.map(({ id, text, records }) => (
        <Cited id={id} claim={{ text, cites: records }}>
          <p class="label">
            <span class="id">{id}</span> Limit of the {JUDGES[judgment]}
          </p>
        </Cited>
      ))}
    </>
  );
}
