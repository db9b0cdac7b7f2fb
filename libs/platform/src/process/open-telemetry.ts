import { setTimeout as delay } from 'node:timers/promises';
import type { Outcome } from '@landfall/contracts';
import { type Context, ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, trace, TraceFlags } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  getBooleanFromEnv,
  getStringFromEnv,
  getStringListFromEnv,
  parseTraceParent,
  setGlobalErrorHandler,
} from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { log } from './logger';
import type { SpanOptions, Trace, Tracer } from './tracing';

const KINDS = { server: SpanKind.SERVER, client: SpanKind.CLIENT, internal: SpanKind.INTERNAL };
const LONGEST_FLUSH_MS = 2000;

/** The variables may be meant for another program in the same shell, so what cannot be honoured stops no server. */
export function openTracer(service: string): Tracer | undefined {
  const exporters = getStringListFromEnv('OTEL_TRACES_EXPORTER') ?? ['otlp'];
  if (getBooleanFromEnv('OTEL_SDK_DISABLED') || !exporters.includes('otlp')) return undefined;
  const protocol =
    getStringFromEnv('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL') ??
    getStringFromEnv('OTEL_EXPORTER_OTLP_PROTOCOL') ??
    'http/protobuf';
  if (protocol === 'http/protobuf') return new OpenTelemetry(service, new ProtobufExporter());
  if (protocol === 'http/json') return new OpenTelemetry(service, new JsonExporter());
  log.warn({ protocol }, 'No traces are sent, since the OTLP protocol must be http/protobuf or http/json');
  return undefined;
}

class OpenTelemetry implements Tracer {
  private readonly contexts = new AsyncLocalStorageContextManager().enable();
  private readonly provider: BasicTracerProvider;

  constructor(service: string, exporter: SpanExporter) {
    const resource = defaultResource()
      .merge(resourceFromAttributes({ 'service.name': `landfall-${service}` }))
      .merge(detectResources({ detectors: [envDetector] }));
    this.provider = new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
    setGlobalErrorHandler((err) => log.warn({ err }, 'Some spans could not be sent'));
  }

  async span<Value>(name: string, options: SpanOptions, work: () => Promise<Value>): Promise<Value> {
    const sharers = options.of?.filter(Boolean);
    const parent = sharers ? contextOf(sharers.pop()) : this.contexts.active();
    if (!options.root && !trace.getSpanContext(parent)) return this.contexts.with(parent, work);
    const links = sharers?.flatMap((each) => parseTraceParent(each ?? '') ?? []).map((context) => ({ context }));
    const { kind = 'internal', since: startTime, attributes } = options;
    const span = this.provider
      .getTracer('landfall')
      .startSpan(name, { kind: KINDS[kind], startTime, attributes, links }, parent);
    try {
      const value = await this.contexts.with(trace.setSpan(parent, span), work);
      noteOutcome(span, value as Outcome<unknown> | undefined);
      return value;
    } catch (error) {
      // Its message may quote a query, a path or an address.
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  }

  within<Value>(parent: Trace, work: () => Value): Value {
    return this.contexts.with(contextOf(parent), work);
  }

  current(): string | undefined {
    const span = trace.getSpanContext(this.contexts.active());
    return span && span.traceFlags & Number(TraceFlags.SAMPLED) ? `00-${span.traceId}-${span.spanId}-01` : undefined;
  }

  link(other: string): void {
    const [span, context] = [trace.getSpan(this.contexts.active()), parseTraceParent(other)];
    if (context && context.traceId !== span?.spanContext().traceId) span?.addLink({ context });
  }

  async stop(): Promise<void> {
    const flushed = this.provider.shutdown().catch((err: unknown) => log.warn({ err }, 'The last spans were lost'));
    await Promise.race([flushed, delay(LONGEST_FLUSH_MS)]);
  }
}

function contextOf(traceparent: Trace): Context {
  const parsed = parseTraceParent(traceparent ?? '');
  return parsed ? trace.setSpanContext(ROOT_CONTEXT, { ...parsed, isRemote: true }) : ROOT_CONTEXT;
}

/** A refusal is an answer, and only `unavailable` is the server's own failure. */
function noteOutcome(span: Span, outcome: Outcome<unknown> | undefined): void {
  if (typeof outcome?.ok !== 'boolean') return;
  const code = outcome.ok ? 'ok' : outcome.error.code;
  span.setAttribute('landfall.outcome', code);
  if (code === 'unavailable') span.setStatus({ code: SpanStatusCode.ERROR });
}
