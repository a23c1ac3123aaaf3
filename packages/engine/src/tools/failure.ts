import { clipped } from '@kith/brain';
import { cleanText } from '@kith/contracts';
import type { ToolServerRow } from '@kith/store';

/** Why a request to a tool server or a search engine failed, in words for an operator. */
export class ToolFailure extends Error {
  /** Another try may go better. */
  readonly isTransient: boolean;
  /** The server turned the request down as it was written, so the model may be shown why. */
  readonly isRefusal: boolean;

  constructor(message: string, { isTransient = false, isRefusal = false } = {}) {
    super(message);
    this.isTransient = isTransient;
    this.isRefusal = isRefusal;
  }
}

export const isTransientStatus = (status: number): boolean => status >= 500 || [408, 409, 429].includes(status);

export function failureOfStatus(status: number, hint = ''): ToolFailure {
  const why = status >= 300 && status < 400 ? 'Redirects are not followed' : hint;
  return new ToolFailure(`It answered ${status}${why && `. ${why}`}`, { isTransient: isTransientStatus(status) });
}

export const tooSlow = (ms: number): ToolFailure =>
  new ToolFailure(`No answer within ${ms / 1000} s`, { isTransient: true });

/** A shorter value, such as a version or `true`, is no secret, and would be masked all over a result. */
const SHORTEST_SECRET = 8;

/** Masks a server's secrets in what it wrote, since some servers repeat a key in their errors. */
export function withoutSecrets(text: string, { url, headers }: ToolServerRow): string {
  return [...Object.values(headers), ...new URL(url).searchParams.values()]
    .map((value) => value.trim().replace(/^(bearer|basic|token) +/i, ''))
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
}

export const NEEDS_INPUT = 'The server asked for sampling, elicitation or other input, which Kith does not give';

const NEEDS_KEY = "Check the server's headers. Kith does not sign in by OAuth, so give it a token in a header";
const NOT_AN_ENDPOINT = 'The URL must be an MCP endpoint for streamable HTTP, which often ends in /mcp';
const HINTS: Record<number, string> = { 401: NEEDS_KEY, 403: NEEDS_KEY, 404: NOT_AN_ENDPOINT, 405: NOT_AN_ENDPOINT };

type Sdk = typeof import('@modelcontextprotocol/client');

/** Explains an error of the MCP client. The body of an HTTP error is left out. */
export function failureOf(sdk: Sdk, error: unknown, server: ToolServerRow): ToolFailure {
  const { ProtocolErrorCode: Rpc, SdkErrorCode: Own } = sdk;
  if (error instanceof ToolFailure) return error;
  const { message, code, cause, name } = error as Error & { code?: string | number };
  if (code === Own.EraNegotiationFailed && cause) return failureOf(sdk, cause, server);
  if (error instanceof sdk.SdkHttpError) return failureOfStatus(error.status, HINTS[error.status]);
  if (error instanceof sdk.InsufficientScopeError) return failureOfStatus(403, NEEDS_KEY);
  const inputCodes: unknown[] = [
    Rpc.UrlElicitationRequired,
    Rpc.MissingRequiredClientCapability,
    Own.UnsupportedResultType,
  ];
  if (inputCodes.includes(code)) return new ToolFailure(NEEDS_INPUT);
  const said = clipped(cleanText(withoutSecrets(message || String(code), server)), 500);
  if (error instanceof sdk.ProtocolError) {
    const isRefusal = code === Rpc.InvalidParams || code === Rpc.MethodNotFound;
    return new ToolFailure(`It answered the error ${code}: ${said}`, { isRefusal });
  }
  if (code === Own.ClientHttpUnexpectedContent || name === 'SyntaxError' || name === 'ZodError')
    return new ToolFailure(`Its answer is not MCP. ${NOT_AN_ENDPOINT}`);
  return new ToolFailure(said, { isTransient: code !== Own.InvalidResult && !(error instanceof RangeError) });
}
