import type { ComponentChildren, VNode } from 'preact';
import { amend, wholeIn } from '../frame/address';
import { useScene } from '../frame/scene';
import { number } from '../text/amounts';
import type { Tone } from './words';

interface Titled {
  title: ComponentChildren;
  /** Set beside the title. */
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, aside, children }: Titled): VNode {
  return (
    <div class="heading">
      <h1>{title}</h1>
      <p>{aside}</p>
      <div class="actions">{children}</div>
    </div>
  );
}

export function Card({ title, aside, children }: Titled): VNode {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Stat(props: { label: string; tone?: Tone; href?: string; children: ComponentChildren }): VNode {
  const { label, tone = 'plain', href, children } = props;
  return (
    <a class={`stat ${tone}`} href={href}>
      <span>{label}</span>
      <strong>{children}</strong>
    </a>
  );
}

export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of)
        .filter(([, fact]) => Boolean(fact))
        .map(([name, fact]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
    </dl>
  );
}

/** A heading that ends in `#` is over numbers. */
export function Table({ of, heads, children }: { of: string; heads: string[]; children: ComponentChildren }): VNode {
  return (
    <div class="table" role="group" aria-label={of} tabindex={0}>
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th key={head} class={head.endsWith('#') ? 'amount' : undefined}>
                {head.replace(/#$/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export const ROWS_A_PAGE = 50;

export function useOffset(): number {
  return ((wholeIn(useScene().query.page) ?? 1) - 1) * ROWS_A_PAGE;
}

export function Pager({ total }: { total: number }): VNode | null {
  const offset = useOffset();
  if (offset === 0 && total <= ROWS_A_PAGE) return null;
  const page = offset / ROWS_A_PAGE + 1;
  const last = Math.ceil(total / ROWS_A_PAGE);
  const turnTo = (wanted: number) => () => amend({ query: { page: wanted > 1 ? String(wanted) : undefined } });
  return (
    <div class="pager">
      <span>
        {offset < total && `${number(offset + 1)}–${number(Math.min(offset + ROWS_A_PAGE, total))} of ${number(total)}`}
      </span>
      <button disabled={page === 1} onClick={turnTo(offset < total ? page - 1 : 1)}>
        {offset < total ? 'Previous' : 'First'}
      </button>
      <button disabled={page >= last} onClick={turnTo(page + 1)}>
        Next
      </button>
    </div>
  );
}
