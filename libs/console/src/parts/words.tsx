import type { JobView } from '@landfall/contracts';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useScene } from '../frame/scene';
import { moment, span } from '../text/amounts';

/** `due` waits for an owner, and `asked` for an agent's judgment. */
export type Tone = 'plain' | 'busy' | 'good' | 'due' | 'asked' | 'bad' | 'sea';

export const RUN_TONES: Record<JobView['state'], Tone> = {
  waiting: 'plain',
  queued: 'plain',
  running: 'busy',
  passed: 'good',
  failed: 'bad',
};

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Commit({ id }: { id: string }): VNode {
  return (
    <code class="commit" title={id}>
      {id.slice(0, 7)}
    </code>
  );
}

export function EffortLink({ name }: { name: string }): VNode {
  return (
    <a class="name" href={useScene().linkTo('effort', { name })}>
      {name}
    </a>
  );
}

/** A job, leading to its log once it has a run. */
export function RunLink({ job, state, run }: Pick<JobView, 'job' | 'state' | 'run'>): VNode {
  const { linkTo } = useScene();
  const href = run === null ? undefined : linkTo('run', { id: String(run) });
  return (
    <a class={`run ${RUN_TONES[state]}`} href={href}>
      {job}
      <span class="unseen">, {state}</span>
    </a>
  );
}

/** A sentence from the server, which sets its commands between backticks. */
export function Sentence({ text }: { text: string }): VNode {
  return (
    <>{text.split(/`(landfall [^`]+)`/).map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>
  );
}

/** How far a moment is from now, kept current. */
export function Age({ at }: { at: string }): VNode {
  const distance = (): string => span(Math.abs(Date.now() - Date.parse(at)));
  const [, setShown] = useState(distance);
  useEffect(() => {
    const timer = setInterval(() => setShown(distance), 1000);
    return () => clearInterval(timer);
  }, [at]);
  return (
    <time dateTime={at} title={moment(at)}>
      {distance()}
    </time>
  );
}
