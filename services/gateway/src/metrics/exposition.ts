import { type Actor, DURATION_BUCKETS, type Measure, type Measures, reaches } from '@landfall/contracts';
import { AggregatorRegistry, Gauge, type Registry } from 'prom-client';
import { families, type Family } from './families';

interface Sample {
  metricName?: string;
  labels: Record<string, string>;
  value: number;
}

/**
 * A reader gets the repositories that it reaches, by name. A stranger gets the same metrics for the server as a whole.
 * Without `measures`, landing did not answer, and its series are left out so that none is mistaken for zero.
 */
export function registryOf(measures: Measures | undefined, reader: Actor | null): Registry {
  const repositories = measures?.repositories.filter(({ name }) => !reader || reaches(reader, name)) ?? [];
  const parts = repositories.map(({ name, measures: own }) => metricsOf(own, reader ? { repository: name } : {}));
  const registry: Registry = AggregatorRegistry.aggregate(measures && !reader ? [metricsOf([], {}), ...parts] : parts);

  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });
  gauge('landfall_landing_up', 'Whether the landing service answered this scrape.').set(measures ? 1 : 0);
  if (!measures) return registry;
  const { ready, drained, slots, free } = measures.pool;
  const runners = gauge('landfall_runners', 'Connected runners, by state.', ['state']);
  runners.set({ state: 'ready' }, ready);
  runners.set({ state: 'drained' }, drained);
  gauge('landfall_runner_slots', 'Slots of the ready runners.').set(slots);
  gauge('landfall_runner_slots_free', 'Slots of the ready runners that hold no job.').set(free);
  return registry;
}

/** One repository's metrics, in the form in which prom-client merges those of several processes. */
function metricsOf(measures: Measure[], labels: Sample['labels']): object[] {
  return Object.entries(families).map(([measure, family]) => {
    const values = new Map(measures.flatMap(([name, label, value]) => (name === measure ? [[label, value]] : [])));
    const samples = family.type === 'histogram' ? bucketsOf(family, values) : samplesOf(family, values);
    return {
      aggregator: 'sum',
      ...family,
      values: samples.map((sample) => ({ ...sample, labels: { ...labels, ...sample.labels } })),
    };
  });
}

function samplesOf({ label }: Family, values: Map<string, number>): Sample[] {
  if (!label) return [{ labels: {}, value: values.get('') ?? 0 }];
  const [name, ...always] = label;
  return [...new Set([...always, ...values.keys()])].map((each) => ({
    labels: { [name]: each },
    value: values.get(each) ?? 0,
  }));
}

function bucketsOf({ name }: Family, values: Map<string, number>): Sample[] {
  let count = 0;
  const buckets = DURATION_BUCKETS.map((bound) => ({
    metricName: `${name}_bucket`,
    labels: { le: bound === Infinity ? '+Inf' : String(bound) },
    value: (count += values.get(String(bound)) ?? 0),
  }));
  return [
    ...buckets,
    { metricName: `${name}_sum`, labels: {}, value: values.get('sum') ?? 0 },
    { metricName: `${name}_count`, labels: {}, value: count },
  ];
}
