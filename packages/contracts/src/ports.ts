// These interfaces are what the engine needs from the process that hosts it.
import type { SpanStart } from './tracer.ts';

type LogLine = (fields: Record<string, unknown>, message: string) => void;

/** A structured log. Its fields contain ids and numbers, never a user's text or a secret. */
export interface Log {
  debug: LogLine;
  info: LogLine;
  warn: LogLine;
  error: LogLine;
}

export const SILENT: Log = { debug() {}, info() {}, warn() {}, error() {} };

export interface ModelCallFigures {
  model: string;
  purpose: string;
  outcome: string;
  seconds: number;
  usage: { inputTokens: number; outputTokens: number; cost: number };
}

/** Receives the engine's counts for metrics. */
export interface Meter {
  modelCall(figures: ModelCallFigures): void;
  delivery(outcome: string): void;
  turn(outcome: string): void;
}

export interface OutboundRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
  timeoutMs: number;
  /** What the request's span has beyond that of any request, while tracing is on. */
  span?: Partial<SpanStart> | undefined;
}

export type OutboundResult =
  { status: number; body: string; retryAfter: string | null; error: null } | { status: null; error: string };

export interface StreamedRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string | undefined;
  /** Ends the request, and the reading of its answer. It is the time limit. */
  signal: AbortSignal;
  /** Reading the answer fails with a `RangeError` past this size. */
  maxBytes: number;
  /** The URL is a setting of the installation, which no API caller can choose, so it may be private. */
  isConfigured?: boolean;
}

/** The HTTP client for URLs that API callers choose. It refuses private addresses unless they are allowed. */
export interface Outbound {
  /** Posts a request. It never throws, and returns a failure as a result. */
  post(request: OutboundRequest): Promise<OutboundResult>;
  /** Sends a request once, and gives the answer as it arrives. It follows no redirect, and throws on a failure. */
  open(request: StreamedRequest): Promise<Response>;
  /** Says why a URL is refused, if that can be known without a DNS lookup. Otherwise it returns null. */
  refusal(url: string): string | null;
}
