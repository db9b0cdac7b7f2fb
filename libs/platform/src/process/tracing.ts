import type { Running } from './serve';

/** Traces are named by W3C `traceparent` strings, which fit in a header, a message and a row. */
export type Trace = string | null | undefined;

export interface SpanOptions {
  kind?: 'server' | 'client';
  /** Whether it may begin a trace. Otherwise there is a span only within one. */
  root?: boolean;
  /** Work that several traces share belongs to the last of them, and links to the rest. */
  of?: Trace[];
  since?: Date;
  /** Ids, codes and counts. Never a token, nor text that an agent or a job wrote. */
  attributes?: Record<string, string | number | undefined>;
}

export interface Tracer extends Running {
  span<Value>(name: string, options: SpanOptions, work: () => Promise<Value>): Promise<Value>;
  within<Value>(trace: Trace, work: () => Value): Value;
  current(): string | undefined;
  link(trace: string): void;
}

let tracer: Tracer | undefined;

/** Without an endpoint, OpenTelemetry is never loaded, and each function here only calls its work. */
export async function startTracing(service: string): Promise<Running | undefined> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT } = process.env;
  if (!OTEL_EXPORTER_OTLP_ENDPOINT && !OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) return undefined;
  return (tracer = (await import('./open-telemetry')).openTracer(service));
}

export function isTracing(): boolean {
  return tracer !== undefined;
}

export function traced<Value>(name: string, options: SpanOptions, work: () => Promise<Value>): Promise<Value> {
  return tracer ? tracer.span(name, options, work) : work();
}

/** Does the work as part of this trace, or of none, whichever its caller is in. */
export function within<Value>(trace: Trace, work: () => Value): Value {
  return tracer ? tracer.within(trace, work) : work();
}

/** Nothing unless it is sampled, so that an unsampled trace is neither sent on nor stored. */
export function currentTrace(): string | undefined {
  return tracer?.current();
}

/** Links the span in hand to another trace. */
export function linkTo(trace: Trace): void {
  if (trace) tracer?.link(trace);
}
