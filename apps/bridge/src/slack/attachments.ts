// Describes the files of a person's message, and fetches them from Slack.
import type { SlackBot } from '@kith/contracts';
import { type IncomingAttachment, PlatformError } from '../platform.ts';
import { asRefusal } from '../retries.ts';
import { type Call, toPlatformError } from './api.ts';
import type { SlackFile } from './messages.ts';

type Access = Pick<SlackBot, 'apiUrl' | 'botToken'>;

const FILE_HOSTS = ['https://files.slack.com', 'https://files-origin.slack.com', 'https://files.slack-gov.com'];

/** A file's address can be anyone's, such as a document in another service, and must then never get the token. */
export function isSlacks(url: string, apiUrl: string): boolean {
  return URL.canParse(url) && [...FILE_HOSTS, new URL(apiUrl).origin].includes(new URL(url).origin);
}

async function download(
  { botToken }: Access,
  url: string,
  file: SlackFile,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  // A redirect to another origin loses the token, as fetch requires.
  const response = await fetch(url, { headers: { authorization: `Bearer ${botToken}` }, signal }).catch((error) => {
    throw toPlatformError(error);
  });
  const { ok, status, body, headers } = response;
  const isPage = headers.get('content-type')?.startsWith('text/html');
  const isSignIn = ok && isPage && (file.mimetype !== 'text/html' || response.redirected);
  if (ok && body && !isSignIn) return body;
  await body?.cancel().catch(() => {});
  if (isSignIn)
    throw new PlatformError(
      'refused',
      'Slack gave its sign-in page in place of a file. The app needs the scope files:read',
    );
  const kind = status === 429 || status >= 500 ? 'later' : 'refused';
  throw new PlatformError(
    kind,
    `Slack answered HTTP ${status} for a file`,
    Number(headers.get('retry-after')) || undefined,
  );
}

export function describe({
  subtype,
  mimetype = '',
  name,
}: SlackFile): Pick<IncomingAttachment, 'type' | 'description'> {
  if (subtype === 'slack_audio') return { type: 'voice', description: 'a voice message' };
  if (mimetype.startsWith('image/')) return { type: 'photo', description: 'a photo' };
  if (mimetype.startsWith('audio/')) return { type: 'audio', description: 'an audio file' };
  if (mimetype.startsWith('video/')) return { type: 'video', description: 'a video' };
  return { type: 'document', description: name ? `a file named ${name}` : 'a file' };
}

/** In a channel that is shared with another organization, an event has only a file's id. */
async function inFull(call: Call, file: SlackFile): Promise<SlackFile> {
  const { id, file_access } = file;
  if (!id || file_access !== 'check_file_info') return file;
  const info = await call(({ files }) => files.info({ file: id })).catch(asRefusal);
  return info instanceof PlatformError ? file : (info.file ?? file);
}

export async function toAttachment(call: Call, listed: SlackFile, access: Access): Promise<IncomingAttachment> {
  const file = await inFull(call, listed);
  const url = file.url_private_download ?? file.url_private;
  if (!url || file.is_external || !isSlacks(url, access.apiUrl)) return describe(file);
  const { name, size } = file;
  return { ...describe(file), file: { name, size, open: (signal) => download(access, url, file, signal) } };
}
