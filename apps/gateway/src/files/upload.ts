import type { IncomingMessage } from 'node:http';
import { finished, type Readable } from 'node:stream';
import { Busboy, type BusboyHeaders } from '@fastify/busboy';
import { cleanText, LIMITS, tooLarge } from '@kith/contracts';
import type { Upload } from '@kith/engine';
import { CUT_OFF, invalidBody, isForm, refuseCompressed } from '../body.ts';
import type { RequestContext } from '../context.ts';

/** A form may have this much besides its file: boundaries, headers and other fields. */
const FORM_BYTES = 64 * 1024;

const ONE_FILE = 'The form holds more than one file. Upload each in a request of its own';

/** Reads a stream, and leaves it open if the reader stops early, so that a refusal can still be sent. */
async function* chunksOf(stream: Readable): AsyncGenerator<Uint8Array, void> {
  try {
    yield* stream.iterator({ destroyOnReturn: false });
  } catch {
    throw invalidBody(CUT_OFF);
  }
}

function parserFor(incoming: IncomingMessage): ReturnType<typeof Busboy> {
  try {
    return new Busboy({ headers: incoming.headers as BusboyHeaders, limits: { files: 1 } });
  } catch {
    throw invalidBody("The form's Content-Type names no boundary");
  }
}

/** Reads a form as far as the start of its file. The file's stream ends only when the whole form has proved sound. */
async function readForm(incoming: IncomingMessage): Promise<Pick<Upload, 'source' | 'name'>> {
  const form = parserFor(incoming);
  let file: Readable | undefined;
  const ended = new Promise<void>((resolve, reject) => {
    function fail(error: Error): void {
      reject(error);
      file?.destroy();
    }
    let size = 0;
    incoming.pipe(form.on('finish', resolve));
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > LIMITS.mediaBytes + FORM_BYTES) fail(tooLarge(LIMITS.mediaBytes));
    });
    finished(incoming, (error) => error && fail(invalidBody(CUT_OFF)));
    form.on('error', () => fail(invalidBody('The form is malformed or was cut off')));
    form.on('filesLimit', () => fail(invalidBody(ONE_FILE)));
  });
  const name = await new Promise<string | undefined>((resolve, reject) => {
    form.on('file', (_field, stream, filename) => {
      // The form reports the same errors, also before anything reads the file.
      file = stream.on('error', () => {});
      resolve(filename);
    });
    ended.then(() => reject(invalidBody('The form holds no file')), reject);
  });

  async function* source(): AsyncGenerator<Uint8Array, void> {
    try {
      yield* chunksOf(file as Readable);
    } finally {
      await ended;
    }
  }
  return {
    source: source(),
    name:
      cleanText(name ?? '')
        .slice(-LIMITS.id)
        .toWellFormed()
        .trim() || null,
  };
}

/** Gives `use` an uploaded file as a stream. The file is either the whole body or the one file of a multipart form. */
export async function withUpload<T>(c: RequestContext, use: (upload: Upload) => Promise<T>): Promise<T> {
  const { incoming } = c.env;
  refuseCompressed(c);
  const declared = c.req.header('content-length');
  const most = declared === undefined ? LIMITS.mediaBytes : Number(declared);
  const least = declared === undefined ? 0 : most - (isForm(c) ? FORM_BYTES : 0);
  if (least > LIMITS.mediaBytes) throw tooLarge(LIMITS.mediaBytes);
  try {
    const file = isForm(c) ? await readForm(incoming) : { source: chunksOf(incoming), name: null };
    return await use({ ...file, size: { least, most } });
  } finally {
    // A reader that stopped early would keep the rest of the body from being thrown away.
    incoming.unpipe().removeAllListeners('readable');
  }
}
