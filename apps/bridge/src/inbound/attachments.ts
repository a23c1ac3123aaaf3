// Turns what came with a message into Kith's attachments.
import { setTimeout as sleep } from 'node:timers/promises';
import { KithApiError } from '@kith/client';
import { LIMITS, MINUTE, type NewAttachment } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { userIdOf } from '../names.ts';
import { type Incoming, type IncomingAttachment, PlatformError } from '../platform.ts';
import { isRefusal, withRetries } from '../retries.ts';
import { clip } from './clip.ts';

const TRIES = 3;
/** A file holds up its chat for at most this long in each try. */
const TRANSFER_MS = MINUTE;
const CUT = '\n[Cut here. The rest is left out.]';

/** Matches the type of an attachment, or the media type of a file, that can have speech. */
const RECORDING = /^(voice|audio|video)\b/;

type Uploaded = { id: string; mediaType: string };
type File = NonNullable<IncomingAttachment['file']>;

const described = ({ type, description, forwarded }: IncomingAttachment): NewAttachment => ({
  type,
  description: clip((forwarded ? "[Forwarded, and not the sender's own] " : '') + description, LIMITS.text, CUT),
});

/** Gives the attachments without their files. Replies, sleep and search all read a description from its start. */
export function descriptionsOf({ attachments, forwarded = [] }: Incoming): NewAttachment[] {
  const passedOn = forwarded.map(({ from, text }) => {
    const writer = from ? JSON.stringify(clip(from, 100)) : 'someone else';
    return { type: 'forwarded', description: `[Forwarded. Written by ${writer}, and not by the sender] ${text}` };
  });
  return [...attachments, ...passedOn].map(described);
}

/** Streams a file from the platform into Kith. A failure of the download is thrown as the platform's. */
async function transfer(bot: Bot, file: File, userId: string): Promise<Uploaded> {
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const timer = setTimeout(end, TRANSFER_MS);
  bot.signal.addEventListener('abort', end);
  let failure: unknown;
  async function* bounded(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let size = 0;
    try {
      for await (const chunk of source) {
        size += chunk.length;
        if (size > LIMITS.mediaBytes) throw new PlatformError('refused', 'The file is too large.');
        yield chunk;
      }
    } catch (error) {
      failure = error;
      throw error;
    }
  }
  try {
    const name = file.name?.trim() ? clip(file.name, LIMITS.id) : undefined;
    const { signal } = ended;
    return await bot.kith.uploadFile(bounded(await file.open(signal)), { name, userId, signal });
  } catch (error) {
    const cause = failure ?? error;
    if (cause instanceof PlatformError || cause instanceof KithApiError) throw cause;
    // Another error may quote the file's address, which can hold the bot's token.
    throw new PlatformError('later', 'The download broke off.');
  } finally {
    clearTimeout(timer);
    bot.signal.removeEventListener('abort', end);
    end();
  }
}

/** Gives a file as Kith has it, or why it could not be stored. */
async function upload(bot: Bot, file: File, userId: string): Promise<Uploaded | { why: string }> {
  if ((file.size ?? 0) > LIMITS.mediaBytes) return { why: 'body_too_large' };
  for (let tries = 1; ; tries++) {
    try {
      return await transfer(bot, file, userId);
    } catch (error) {
      bot.signal.throwIfAborted();
      const failure = error as KithApiError | PlatformError;
      if (failure instanceof PlatformError && failure.kind === 'unusable') throw failure;
      const ofKith = failure instanceof KithApiError;
      const isFinal = ofKith ? [400, 404, 409, 413].includes(failure.status) : isRefusal(failure);
      if (isFinal || tries === TRIES) return { why: ofKith ? failure.code : failure.message };
      await sleep(250 * tries, undefined, { signal: bot.signal });
      // An outage of Kith is waited out here, so that it does not use up the tries.
      await withRetries(bot, () => bot.kith.request('get', '/v1/caller'));
    }
  }
}

/** Uploads a message's files. One that cannot be had keeps its description, and `overQuota` says if that was why. */
export async function attachmentsOf(
  bot: Bot,
  incoming: Incoming,
): Promise<{ attachments: NewAttachment[]; overQuota: boolean }> {
  const attachments = descriptionsOf(incoming);
  let overQuota = false;
  for (const [at, given] of incoming.attachments.entries()) {
    // Kith would take the transcript of a forwarded recording for the sender's own words.
    const isOthersSpeech = (type: string): boolean => given.forwarded === true && RECORDING.test(type);
    if (!given.file || isOthersSpeech(given.type)) continue;
    const stored = await upload(bot, given.file, userIdOf(bot, incoming.user.id));
    if ('why' in stored) {
      bot.log.warn({ ...idsOf(bot), error: stored.why }, 'A file cannot be stored, so only its description is');
      overQuota ||= stored.why === 'file_quota_exceeded';
      continue;
    }
    if (isOthersSpeech(stored.mediaType)) continue;
    // Kith opens only a file that has no description. Without a model for it, the persona is told its type.
    attachments[at] = { type: given.type === 'voice' ? 'audio' : given.type, fileId: stored.id };
    if (given.type === 'sticker' && attachments.length < LIMITS.attachments) attachments.push(described(given));
  }
  return { attachments, overQuota };
}
