import type { MediaAnswers } from '../reply/media.ts';
import type { Scene } from '../scene.ts';
import { doing } from './reply.ts';

const ASKS_FOR_PICTURE = /(?<!\b(?:I|I'll|me) )\b(send|show|share)\b.{0,40}\b(pic(ture)?|photo|selfie|image)s?\b/i;
const ASKS_FOR_VOICE =
  /\b(send|record|leave)\b.{0,40}\b(voice|audio)\b|\bhear your voice\b|\bsay it (out loud|aloud)\b/i;

/** Sends the likeliest picture or a voice note if a user asks for one, and otherwise leaves the reply as it is. */
export function offlineMedia(scene: Scene): MediaAnswers & { messages?: string[] } {
  const { sendable, pending, persona, toReport } = scene;
  if (!sendable || toReport.length > 0) return {};
  const asks = (words: RegExp): boolean => pending.some(({ author, text }) => author === 'user' && words.test(text));
  const sendPicture = asks(ASKS_FOR_PICTURE) ? (sendable.pictures[0]?.name ?? null) : null;
  const voiceNote = sendable.voice && asks(ASKS_FOR_VOICE);
  if (sendPicture) return { sendPicture, voiceNote, messages: ['Here you go'] };
  if (voiceNote) return { voiceNote, messages: [`Hey, it's ${persona.displayName}.`, doing(scene)] };
  return asks(ASKS_FOR_PICTURE) || asks(ASKS_FOR_VOICE) ? { messages: ["I can't send that right now"] } : {};
}
