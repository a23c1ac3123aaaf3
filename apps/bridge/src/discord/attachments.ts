// The files, stickers and polls of a message.
import { type APIAttachment, type APIMessage, MessageFlags } from '@discordjs/core';
import { type IncomingAttachment, PlatformError } from '../platform.ts';
import { toPlatformError } from './failure.ts';

const CDN_ORIGINS = ['https://cdn.discordapp.com', 'https://media.discordapp.net'];

const KINDS = [
  { prefix: 'image/', type: 'photo', description: 'a photo' },
  { prefix: 'audio/', type: 'audio', description: 'an audio file' },
  { prefix: 'video/', type: 'video', description: 'a video' },
];

/** An attachment's address is signed, so the request carries no token. */
async function download(url: string, apiUrl: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  if (!URL.canParse(url) || ![...CDN_ORIGINS, new URL(apiUrl).origin].includes(new URL(url).origin)) {
    throw new PlatformError('refused', "The file is not on Discord's own servers");
  }
  const response = await fetch(url, { signal, redirect: 'manual' }).catch((error: unknown) => {
    throw toPlatformError(error);
  });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  const kind = response.status >= 500 || response.status === 429 ? 'later' : 'refused';
  throw new PlatformError(kind, `Discord's file server answered with status ${response.status}`);
}

function describe(file: APIAttachment, isVoice: boolean): Pick<IncomingAttachment, 'type' | 'description'> {
  if (isVoice) return { type: 'voice', description: 'a voice message' };
  const kind = KINDS.find(({ prefix }) => file.content_type?.startsWith(prefix));
  const description = kind?.description ?? `a file named ${file.filename}`;
  return {
    type: kind?.type ?? 'document',
    description: file.description ? `${description}: ${file.description}` : description,
  };
}

export function attachmentsOf(
  message: Pick<APIMessage, 'attachments' | 'flags' | 'sticker_items' | 'poll'>,
  apiUrl: string,
): IncomingAttachment[] {
  const isVoice = Boolean((message.flags ?? 0) & MessageFlags.IsVoiceMessage);
  const files = message.attachments.map((file) => ({
    ...describe(file, isVoice),
    file: { name: file.filename, size: file.size, open: (signal: AbortSignal) => download(file.url, apiUrl, signal) },
  }));
  const stickers = (message.sticker_items ?? []).map(({ name }) => ({
    type: 'sticker',
    description: `a sticker: ${name}`,
  }));
  const polls = message.poll ? [{ type: 'poll', description: `a poll: ${message.poll.question.text}` }] : [];
  return [...files, ...stickers, ...polls];
}
