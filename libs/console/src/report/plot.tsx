import type { Figures } from '@landfall/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Card } from '../parts/layout';
import type { Tone } from '../parts/words';
import { moment } from '../text/amounts';

export type Step = Figures & { at: string };

export interface PlotSpec {
  title: string;
  /** From the bottom up. */
  layers: { name: string; tone: Tone; of: (figures: Figures) => number | null }[];
  /** Each layer rises from the axis, and not from the one below. */
  overlaid?: true;
  format: (amount: number) => string;
}

const HEIGHT = 100;

/** Bars over time. Pointing at one puts its figures in the legend, which otherwise has those of the whole period. */
export function Plot({ spec, series, totals }: { spec: PlotSpec; series: Step[]; totals: Figures }): VNode {
  const { title, layers, overlaid, format } = spec;
  const [pointed, setPointed] = useState<number>();
  const step = series[pointed ?? -1];
  const tops = series.map((figures) => {
    let below = 0;
    return layers.map(({ of }) => (below = (overlaid ? 0 : below) + (of(figures) ?? 0)));
  });
  const highest = Math.max(0, ...tops.flat());
  const legend = layers.map(({ name, tone, of }) => {
    const amount = of(step ?? totals);
    return (
      <span key={name} class={`key ${tone}`}>
        {name} <strong>{amount === null ? '–' : format(amount)}</strong>
      </span>
    );
  });
  return (
    <Card title={title} aside={<p class="legend">{legend}</p>}>
      <figure class="plot">
        <span class="scale">{highest > 0 ? format(highest) : 'None'}</span>
        <svg
          role="img"
          aria-label={`${title} over time. The table "Over time" has the figures.`}
          viewBox={`0 0 ${series.length} ${HEIGHT}`}
          preserveAspectRatio="none"
          onPointerLeave={() => setPointed(undefined)}
        >
          {tops.map((heights, at) => (
            <g key={at} onPointerEnter={() => setPointed(at)}>
              <rect class="lane" x={at} width={1} height={HEIGHT} />
              {heights
                .map((top, layer) => {
                  const height = (HEIGHT * top) / (highest || 1);
                  return (
                    <rect
                      key={layer}
                      class={layers[layer]?.tone}
                      x={at + 0.14}
                      width={0.72}
                      y={HEIGHT - height}
                      height={height}
                    />
                  );
                })
                .reverse()}
            </g>
          ))}
        </svg>
        <figcaption>
          <span>{series[0] && moment(series[0].at)}</span>
          <span>{step ? `From ${moment(step.at)}` : 'Now'}</span>
        </figcaption>
      </figure>
    </Card>
  );
}
