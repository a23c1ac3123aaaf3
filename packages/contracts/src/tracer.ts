// What the engine and the gateway need of OpenTelemetry. While tracing is off there is no tracer, and none of this runs.

/** A span's place in its trace, as it is stored: a W3C `traceparent`, and on a second line any `tracestate`. */
export type TraceContext = string;

/** Attributes hold Kith's own ids, names from settings, and numbers. They never hold a text, a user's id or a secret. */
export type SpanAttributes = Record<string, string | number | undefined>;

export interface SpanStart {
  name: string;
  kind: 'server' | 'client' | 'consumer' | 'internal';
  /** Null, or a context that is not valid, begins a new trace. The default is the current span. */
  parent?: TraceContext | null;
  links?: (TraceContext | null | undefined)[];
  attributes: SpanAttributes;
  /** The value of `performance.now()` when the work began, if that was before the span could be made. */
  startedAt?: number;
}

export interface Span {
  readonly context: TraceContext;
  set(attributes: SpanAttributes): void;
  /** Links to a span of another trace, once however often it is asked. */
  link(context: TraceContext): void;
  /** Marks the span as failed. `type` is a code, and never an error's message, which may quote a user. */
  fail(type: string): void;
}

export interface Tracer {
  /** Runs `work` with a new span as the current one. An error that it throws fails the span, by its code or its class. */
  span<T>(start: SpanStart, work: (span: Span) => Promise<T>): Promise<T>;
  current(): Span | undefined;
  /** Runs `work` with no current span. */
  outside<T>(work: () => T): T;
}

/** Names an error for a span: by its code, such as `model_timeout` or `ECONNREFUSED`, or else by its class. */
export function errorTypeOf(error: unknown): string {
  if (!(error instanceof Error)) return '_OTHER';
  const { code } = error as { code?: unknown };
  return typeof code === 'string' && /^\w{1,40}$/.test(code) ? code : error.constructor.name;
}

/** Gives the attributes that name the server of a URL. The rest of a URL may hold a secret or a user's text. */
export function serverAttributes(url: string): SpanAttributes {
  const { hostname, port, protocol } = new URL(url);
  return { 'server.address': hostname, 'server.port': Number(port || (protocol === 'https:' ? 443 : 80)) };
}

/** Gives a context as the headers that hand it to another server. */
export function traceHeaders(context: TraceContext): Record<string, string> {
  const [traceparent = '', tracestate] = context.split('\n');
  return { traceparent, ...(tracestate && { tracestate }) };
}
