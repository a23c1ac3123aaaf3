import { type Attachment, LIMITS } from '@kith/contracts';
import type { Message, Update } from 'grammy/types';
import type { Arrival } from '../platform.ts';

type Attached = Attachment & { fileId?: string | undefined };

const unopenable = (type: string, what: string, file: { file_id: string } | undefined): Attached => ({
  type,
  description: `${what}, which you cannot open.`,
  fileId: file?.file_id,
});

/**
 * One reader for each kind of attachment. The first match wins, since an animation is also a document, and a venue is
 * also a location.
 */
const KINDS: ((message: Message) => Attached | undefined)[] = [
  ({ photo }) => photo && unopenable('photo', 'A photo', photo.at(-1)),
  ({ sticker }) =>
    sticker && { type: 'sticker', description: `A sticker ${sticker.emoji ?? ''}`.trim(), fileId: sticker.file_id },
  ({ voice }) => voice && unopenable('voice', `A voice note of ${voice.duration} seconds`, voice),
  ({ animation }) => animation && unopenable('animation', 'An animation', animation),
  ({ video, video_note: note }) => (video ?? note) && unopenable('video', 'A video', video ?? note),
  ({ audio }) => audio && unopenable('audio', `A recording ${audio.title ?? ''}`.trim(), audio),
  ({ document }) => document && unopenable('document', `A file ${document.file_name ?? ''}`.trim(), document),
  ({ venue }) => venue && { type: 'location', description: `${venue.title}, ${venue.address}` },
  ({ location }) =>
    location && { type: 'location', description: `Latitude ${location.latitude}, longitude ${location.longitude}` },
  ({ contact }) => contact && { type: 'contact', description: `The contact card of ${contact.first_name}` },
  ({ poll }) => poll && { type: 'poll', description: poll.question },
  ({ dice }) => dice && { type: 'dice', description: `${dice.emoji} ${dice.value}` },
  ({ checklist }) =>
    checklist && {
      type: 'checklist',
      description: [checklist.title, ...checklist.tasks.map(({ text }) => text)].join('\n'),
    },
  ({ story }) => story && unopenable('story', 'A story', undefined),
];

/** The fields of a rich message that contain its words. `RUNS` are joined inline, and `BLOCKS` each get a line. */
const RUNS = ['text', 'expression', 'alternative_text', 'summary', 'caption', 'credit'];
const BLOCKS = ['blocks', 'items', 'cells'];

function wordsIn(rich: unknown, between = ''): string {
  if (typeof rich === 'string') return rich;
  if (Array.isArray(rich)) return rich.map((part) => wordsIn(part, between && ' ')).join(between);
  return Object.entries(rich ?? {})
    .flatMap(([field, part]) =>
      RUNS.includes(field) ? wordsIn(part) : BLOCKS.includes(field) ? wordsIn(part, '\n') : [],
    )
    .join('\n');
}

/** Turns an update into an arrival. It returns undefined for groups, other bots, edits and Telegram's own notices. */
export function arrivalIn({ message, my_chat_member: member }: Update): Arrival | undefined {
  if (member?.chat.type === 'private' && member.new_chat_member.status === 'kicked')
    return { type: 'blocked', userId: String(member.chat.id) };
  if (message?.chat.type !== 'private' || message.from.is_bot) return undefined;

  const text = message.text ?? message.caption ?? wordsIn(message.rich_message).slice(0, LIMITS.text);
  const attached = KINDS.map((kind) => kind(message)).find(Boolean);
  if (!attached && text.trim() === '') return undefined;
  return {
    type: 'message',
    userId: String(message.chat.id),
    messageId: String(message.message_id),
    userName: message.from.first_name,
    text,
    // A file's URL holds the bot's token, so only its id is passed on.
    attachments: attached ? [{ type: attached.type, description: attached.description }] : [],
    metadata: { telegram: { chatId: message.chat.id, messageId: message.message_id, fileId: attached?.fileId } },
    ...(/^\/start(\s|$)/.test(text) ? { opening: { locale: message.from.language_code } } : {}),
  };
}
