import { decodeText, hasMoreValues, invalidRequest, KithError, LIMITS, tooLarge } from '@kith/contracts';
import { bodyLimit } from 'hono/body-limit';
import type { RequestContext } from './context.ts';

export const CUT_OFF = 'The body was cut off';

export const invalidBody = (message: string): KithError => invalidRequest([{ path: '', message }]);

export const isForm = (c: RequestContext): boolean => /^multipart\/form-data/i.test(c.req.header('content-type') ?? '');

export function refuseCompressed(c: RequestContext): void {
  const encoding = c.req.header('content-encoding');
  if (encoding && encoding !== 'identity')
    throw invalidBody('A compressed body is not accepted. Send it without Content-Encoding');
}

/**
 * Reads the body, and refuses a large one by its declared length or as soon as it passes the limit. `bodyLimit` is
 * called here and not mounted on the route, so that no body is buffered before its caller's key has been checked.
 */
async function readBytes(c: RequestContext, limit: number): Promise<Uint8Array> {
  refuseCompressed(c);
  // `bodyLimit` turns every body into a web stream, at half a millisecond of CPU, so it gets only those with no length.
  const length = c.req.header('content-length');
  if (Number(length) > limit) throw tooLarge(limit);
  if (c.env.incoming.destroyed) throw invalidBody(CUT_OFF);
  const checkSize = bodyLimit({ maxSize: limit, onError: () => Promise.reject(tooLarge(limit)) });
  try {
    if (length === undefined) await checkSize(c, async () => {});
    return new Uint8Array(await c.req.arrayBuffer());
  } catch (error) {
    throw error instanceof KithError ? error : invalidBody(CUT_OFF);
  }
}

/** Reads an uploaded file, which is either the whole body or the first file of a multipart form. */
export async function readUpload(c: RequestContext, limit: number): Promise<Uint8Array> {
  const bytes = await readBytes(c, limit);
  if (!isForm(c)) return bytes;
  const type = c.req.header('content-type') ?? '';
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData().catch(() => undefined);
  const file = [...(form?.values() ?? [])].find((value) => typeof value !== 'string');
  if (!file) throw invalidBody('The form holds no file');
  return new Uint8Array(await file.arrayBuffer());
}

function hintFor(text: string): string {
  if (/^\s*'|^\s*\{\s*\w+\s*:/.test(text))
    return ' A Windows shell may have removed its double quotes: put the JSON in a file and send it with -d @file.';
  return /[{,]\s*[“”]/.test(text) ? ' It has curly quotes where JSON needs straight ones.' : '';
}

function parseJson(text: string | null): unknown {
  if (text === null)
    throw new KithError('invalid_json', 'The body is not UTF-8 or UTF-16. Send it as UTF-8.', {
      errors: [{ path: '', message: 'Not UTF-8' }],
    });
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    throw new KithError('invalid_json', `The body is not valid JSON: ${message}.${hintFor(text)}`, {
      errors: [{ path: '', message }],
    });
  }
}

/** No route takes more fields than this, so a body with more is not searched for the one at fault. */
const MOST_FIELDS = 100;

function refuseTooManyValues(body: unknown): void {
  const fields = typeof body === 'object' && body !== null && !Array.isArray(body) ? Object.keys(body) : [];
  if (fields.length <= LIMITS.bodyValues && !hasMoreValues(body, LIMITS.bodyValues)) return;
  const isAtFault = (field: string): boolean => hasMoreValues(Reflect.get(body as object, field), LIMITS.bodyValues);
  const path = (fields.length <= MOST_FIELDS && fields.find(isAtFault)) || '';
  throw invalidRequest([{ path, message: `Too many: the limit is ${LIMITS.bodyValues} values in one body` }]);
}

/** Reads the body as JSON whatever its content type, since curl labels it a form by default. An empty body is `{}`. */
export async function readJson(c: RequestContext): Promise<unknown> {
  const body = parseJson(decodeText(await readBytes(c, LIMITS.bodyBytes)));
  refuseTooManyValues(body);
  return body;
}
