import type { IncomingMessage } from 'node:http';
import { decodeText, hasMoreValues, invalidRequest, KithError, LIMITS } from '@kith/contracts';

const tooLarge = (limit: number): KithError =>
  new KithError('body_too_large', `The body is too large: the limit is ${limit / 1_048_576} MB (${limit} bytes).`);

/** Refuses a large body by its declared length, or as soon as it passes the limit. The rest is never buffered. */
function readBytes(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const encoding = incoming.headers['content-encoding'];
    if (encoding && encoding !== 'identity')
      throw invalidRequest([
        { path: '', message: 'A compressed body is not accepted. Send it without Content-Encoding' },
      ]);
    if (Number(incoming.headers['content-length']) > limit) throw tooLarge(limit);
    const cutOff = (): void => reject(invalidRequest([{ path: '', message: 'The body was cut off' }]));
    if (incoming.destroyed) cutOff();
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else if (chunks.splice(0).length > 0 || size === chunk.length) reject(tooLarge(limit));
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    incoming.on('error', cutOff);
  });
}

/** The body's own bytes, or the first file of a form. */
export async function readUpload(incoming: IncomingMessage, limit: number): Promise<Uint8Array> {
  const bytes = await readBytes(incoming, limit);
  const type = incoming.headers['content-type'] ?? '';
  if (!/^multipart\/form-data/i.test(type)) return bytes;
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData().catch(() => undefined);
  const file = [...(form?.values() ?? [])].find((value) => typeof value !== 'string');
  if (!file) throw invalidRequest([{ path: '', message: 'The form holds no file' }]);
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

function tooManyValues(body: object): KithError {
  const path = Object.keys(body).find((field) => hasMoreValues(Reflect.get(body, field), LIMITS.bodyValues)) ?? '';
  return invalidRequest([{ path, message: `Too many: the limit is ${LIMITS.bodyValues} values in one body` }]);
}

/** Any content type is read as JSON, since curl's default is a form's. An empty body is an empty object. */
export async function readJson(incoming: IncomingMessage): Promise<unknown> {
  const body = parseJson(decodeText(await readBytes(incoming, LIMITS.bodyBytes)));
  if (hasMoreValues(body, LIMITS.bodyValues)) throw tooManyValues(body as object);
  return body;
}
