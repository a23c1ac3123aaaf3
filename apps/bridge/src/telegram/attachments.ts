import type { Message } from 'grammy/types';

interface StoredFile {
  file_id: string;
  file_size?: number;
  file_name?: string;
}

export interface Attached {
  type: string;
  /** This says what it is, such as "A photo". */
  what: string;
  /** This is set if the description must say that the persona cannot open it. */
  closed?: true;
  file?: StoredFile | undefined;
}

const closed = (type: string, what: string, file?: StoredFile): Attached => ({ type, what, closed: true, file });

/**
 * One reader for each kind of attachment. The first match wins, since an animation is also a document, and a venue is
 * also a location.
 */
const KINDS: ((message: Message) => Attached | undefined)[] = [
  ({ photo }) => photo && closed('photo', 'A photo', photo.at(-1)),
  ({ sticker }) => sticker && { type: 'sticker', what: `A sticker ${sticker.emoji ?? ''}`.trim(), file: sticker },
  ({ voice }) => voice && closed('voice', `A voice note of ${voice.duration} seconds`, voice),
  ({ animation }) => animation && closed('animation', 'An animation', animation),
  ({ video, video_note: note }) => (video ?? note) && closed('video', 'A video', video ?? note),
  ({ audio }) => audio && closed('audio', `A recording ${audio.title ?? ''}`.trim(), audio),
  ({ document }) => document && closed('document', `A file ${document.file_name ?? ''}`.trim(), document),
  ({ venue }) => venue && { type: 'location', what: `${venue.title}, ${venue.address}` },
  ({ location }) =>
    location && { type: 'location', what: `Latitude ${location.latitude}, longitude ${location.longitude}` },
  ({ contact }) => contact && { type: 'contact', what: `The contact card of ${contact.first_name}` },
  ({ poll }) => poll && { type: 'poll', what: poll.question },
  ({ dice }) => dice && { type: 'dice', what: `${dice.emoji} ${dice.value}` },
  ({ checklist }) =>
    checklist && { type: 'checklist', what: [checklist.title, ...checklist.tasks.map(({ text }) => text)].join('\n') },
  ({ story }) => story && closed('story', 'A story'),
  ({ paid_media: paid }) => paid && closed('paid_media', 'A photo or video that costs Telegram Stars'),
  ({ game }) => game && closed('game', `The game ${game.title}`),
];

export const attachedTo = (message: Message): Attached | undefined => KINDS.map((kind) => kind(message)).find(Boolean);
