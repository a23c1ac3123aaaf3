import type { Api } from 'grammy';
import { PlatformError } from '../platform.ts';
import { grammySignal, rethrow, unreachable } from './errors.ts';

async function* chunksOf(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw unreachable(error);
  }
}

/** Downloads a user's file. Its URL holds the token, and so does a local server's path, so no error quotes either. */
export async function download(api: Api, fileId: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  const { file_path: path } = await api.getFile(fileId, grammySignal(signal)).catch(rethrow);
  if (!path) throw new PlatformError('refused', 'Telegram no longer has the file.');
  if (/^(\/|[a-z]:)/i.test(path))
    throw new PlatformError('refused', 'The Bot API server keeps files on its own disk. Run it without --local.');

  const url = `${api.options?.apiRoot}/file/bot${api.token}/${path.split('/').map(encodeURIComponent).join('/')}`;
  const { ok, status, body } = await fetch(url, { signal, redirect: 'manual' }).catch(rethrow);
  if (ok && body) return chunksOf(body);
  await body?.cancel().catch(() => {});
  const kind = status === 429 || status >= 500 ? 'later' : 'refused';
  throw new PlatformError(kind, `Telegram answered ${status} to a download.`);
}
