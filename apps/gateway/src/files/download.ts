import { type Caller, KithError, type StoredFile } from '@kith/contracts';
import { type ByteRange, type Engine, getFile, streamFile } from '@kith/engine';
import { create as contentDisposition } from 'content-disposition';
import parseRange from 'range-parser';
import type { RequestContext } from '../context.ts';
import { problemResponse } from '../problems.ts';

/** A browser can only show or play these types. Any other is served as plain bytes, to be saved. */
const HARMLESS = /^(image\/(a?png|jpeg|gif|webp|avif|hei[cf]|bmp)$|audio\/|video\/)/;

/** These could make a name reach into a folder, or look like another. */
const UNSAFE_IN_NAME = /[\p{Cc}\p{Bidi_Control}/\\]/gu;

function headersOf({ id, mediaType, name }: StoredFile): Record<string, string> {
  const isHarmless = HARMLESS.test(mediaType);
  const type = isHarmless ? 'inline' : 'attachment';
  return {
    'content-type': isHarmless ? mediaType : 'application/octet-stream',
    'content-disposition': contentDisposition(name?.replace(UNSAFE_IN_NAME, '_') ?? id, { type }),
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-store',
    'accept-ranges': 'bytes',
  };
}

/** Gives the one range that is asked for. A malformed header or several ranges get the whole file, as HTTP allows. */
function rangeIn(header: string | undefined, size: number): ByteRange | 'unsatisfiable' | undefined {
  if (!header?.startsWith('bytes=')) return undefined;
  const ranges = parseRange(size, header, { combine: true });
  // The library also refuses a suffix that is longer than the file, which HTTP takes for all of it.
  if (ranges === -1) return /^bytes=-0*[1-9]/.test(header) ? undefined : 'unsatisfiable';
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined;
}

/** Reads the first chunk before anything is sent, so that a store which is down gets a problem as its answer. */
async function bodyOf(
  chunks: AsyncGenerator<Uint8Array, void>,
  cutOff: (error: unknown) => void,
): Promise<ReadableStream<Uint8Array>> {
  const { value: first } = await chunks.next();
  return new ReadableStream({
    start: (controller) => controller.enqueue(first as Uint8Array),
    async pull(controller) {
      const next = await chunks.next().catch(cutOff);
      if (next?.value) controller.enqueue(next.value);
      else controller.close();
    },
  });
}

/** Answers GET and HEAD of a file, with one range or all of it. */
export async function serveFile(engine: Engine, c: RequestContext, caller: Caller, id: string): Promise<Response> {
  const { incoming, outgoing } = c.env;
  const file = await getFile(engine, caller, id);
  const { size } = file;
  if (incoming.method === 'HEAD')
    return new Response(null, { headers: { ...headersOf(file), 'content-length': `${size}` } });

  const range = rangeIn(c.req.header('range'), size);
  if (range === 'unsatisfiable') {
    const problem = new KithError('range_not_satisfiable', `The range lies outside the file, which has ${size} bytes.`);
    return problemResponse(problem, { 'content-range': `bytes */${size}` });
  }
  const body = await bodyOf(streamFile(engine, file, range), (err) => {
    engine.log.warn({ fileId: id, err }, 'A download was cut off');
    outgoing.destroy();
  });
  const headers = {
    ...headersOf(file),
    'content-length': `${range ? range.end - range.start + 1 : size}`,
    ...(range && { 'content-range': `bytes ${range.start}-${range.end}/${size}` }),
  };
  return new Response(body, { status: range ? 206 : 200, headers });
}
