// Implements Kith's tracer on an OpenTelemetry tracer.
import { AsyncLocalStorage } from 'node:async_hooks';
import { errorTypeOf, type Span, type SpanStart, type TraceContext, type Tracer, traceHeaders } from '@kith/contracts';
import * as api from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';

const KINDS: Record<SpanStart['kind'], api.SpanKind> = {
  server: api.SpanKind.SERVER,
  client: api.SpanKind.CLIENT,
  consumer: api.SpanKind.CONSUMER,
  internal: api.SpanKind.INTERNAL,
};

const propagator = new W3CTraceContextPropagator();

/** The propagator ignores a `traceparent` that is not valid, and keeps at most 512 characters of a `tracestate`. */
function parse(context: TraceContext | null | undefined): api.Context {
  return propagator.extract(api.ROOT_CONTEXT, traceHeaders(context ?? ''), api.defaultTextMapGetter);
}

class OpenSpan implements Span {
  readonly context: TraceContext;
  /** A timer or a connection that was made during a span still has it as its current one after the span's end. */
  hasEnded = false;
  readonly #linked = new Set<TraceContext>();

  constructor(readonly inner: api.Span) {
    const headers: Record<string, string> = {};
    propagator.inject(api.trace.setSpan(api.ROOT_CONTEXT, inner), headers, api.defaultTextMapSetter);
    this.context = [headers.traceparent, headers.tracestate].filter(Boolean).join('\n');
  }

  set(attributes: api.Attributes): void {
    this.inner.setAttributes(attributes);
  }

  link(other: TraceContext): void {
    const context = api.trace.getSpanContext(parse(other));
    if (!context || context.traceId === this.inner.spanContext().traceId || this.#linked.has(other)) return;
    this.#linked.add(other);
    this.inner.addLink({ context });
  }

  fail(type: string): void {
    this.inner.setAttribute('error.type', type).setStatus({ code: api.SpanStatusCode.ERROR });
  }
}

/** Keeps the current span to itself. Nothing is registered globally, so no library adds spans that Kith has not vetted. */
export class SdkTracer implements Tracer {
  readonly #current = new AsyncLocalStorage<OpenSpan | undefined>();

  constructor(private readonly inner: api.Tracer) {}

  current(): OpenSpan | undefined {
    const span = this.#current.getStore();
    return span?.hasEnded ? undefined : span;
  }

  async span<T>(start: SpanStart, work: (span: Span) => Promise<T>): Promise<T> {
    const { name, kind, parent, links = [], attributes, startedAt: startTime = performance.now() } = start;
    const outer = parent === undefined ? this.current() : undefined;
    const context = outer ? api.trace.setSpan(api.ROOT_CONTEXT, outer.inner) : parse(parent);
    const span = new OpenSpan(this.inner.startSpan(name, { kind: KINDS[kind], attributes, startTime }, context));
    for (const link of links) if (link) span.link(link);
    try {
      return await this.#current.run(span, work, span);
    } catch (error) {
      span.fail(errorTypeOf(error));
      throw error;
    } finally {
      span.hasEnded = true;
      span.inner.end(performance.now());
    }
  }

  outside<T>(work: () => T): T {
    return this.#current.run(undefined, work);
  }

  /** Makes `work` run with the span that is current now, whoever calls it later. */
  bind<A, R>(work: (argument: A) => R): (argument: A) => R {
    const span = this.current();
    return (argument) => this.#current.run(span, work, argument);
  }
}
