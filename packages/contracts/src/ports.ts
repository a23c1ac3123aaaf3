// What the engine needs from the process that hosts it.

type LogLine = (fields: Record<string, unknown>, message: string) => void;

/** Fields hold ids and figures, never a user's text or a secret. */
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

/** Where the engine counts what it does. */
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
}

export type OutboundResult =
  { status: number; body: string; retryAfter: string | null; error: null } | { status: null; error: string };

/** The guarded client for addresses that callers choose. */
export interface Outbound {
  /** Never throws: a failure is a result. */
  post(request: OutboundRequest): Promise<OutboundResult>;
  /** Why this URL is refused, where that shows without a DNS lookup. */
  refusal(url: string): string | null;
}
