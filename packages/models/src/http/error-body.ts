import { parseRetryAfter } from '@kith/contracts';
import { z } from 'zod';

const text = z.string().optional().catch(undefined);

const GoogleDetail = z.object({
  retryDelay: text,
  violations: z.array(z.object({ quotaId: text })).catch([]),
});

/** Providers say what went wrong in these fields. */
const Fields = z.object({
  message: z.unknown().optional(),
  /** FastAPI, which many local servers are built on, uses `detail`. */
  detail: z.unknown().optional(),
  code: text,
  type: text,
  status: text,
  param: text,
  /** OpenRouter passes on the words of the provider behind it. */
  metadata: z.object({ raw: text }).optional().catch(undefined),
  /** Google's `details` is a list, and Anthropic's an object. */
  details: z
    .union([z.array(GoogleDetail), z.object({ error_code: text })])
    .optional()
    .catch(undefined),
});

export interface Reason {
  /** The message, followed by the codes. */
  words: string;
  /** The body asks for this wait before a retry, or for none if it is null. */
  retryAfterMs: number | null;
}

/**
 * Finds the error in a body. Gemini wraps its error in an array, most providers in `error`, and an older vLLM in
 * nothing.
 */
function unwrapped(body: unknown): unknown {
  if (Array.isArray(body)) return unwrapped(body[0]);
  if (typeof body !== 'object' || body === null || !('error' in body) || !body.error) return body;
  return typeof body.error !== 'object' && 'message' in body ? body : unwrapped(body.error);
}

const asText = (value: unknown): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');

/** Returns what the body of an error says, in whichever provider's form it comes. */
export function reasonIn(body: unknown): Reason {
  const error = unwrapped(body);
  const fields = Fields.safeParse(error).data;
  if (!fields) return { words: asText(error), retryAfterMs: null };
  const { message, detail, metadata, code, type, status, param, details = [] } = fields;
  const google = Array.isArray(details) ? details : [];
  const codes = Array.isArray(details)
    ? details.flatMap(({ violations }) => violations.map(({ quotaId }) => quotaId))
    : [details.error_code];
  const parts = [asText(message ?? detail), metadata?.raw, code, type, status, param, ...codes];
  const delay = google.find(({ retryDelay }) => retryDelay)?.retryDelay;
  return {
    words: [...new Set(parts.filter(Boolean))].join(' / '),
    retryAfterMs: parseRetryAfter(delay?.replace(/s$/, ''), Date.now()),
  };
}
