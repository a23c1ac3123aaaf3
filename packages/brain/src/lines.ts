// How a model reads one message of a chat.
import { attachmentFields } from './files.ts';
import type { Labels, Spoken } from './labels.ts';
import { quoted, timeLabel } from './quoting.ts';
import type { Line, Quote, Scene } from './scene.ts';

/** Tells whether the scene's own persona wrote a line. In a room, any other persona is another speaker. */
export const isOwn = (line: Pick<Line, 'author' | 'personaId'>, { room }: Pick<Scene, 'room'>): boolean =>
  line.author === 'persona' && (!room || line.personaId === room.personaId);

/** Gives the fields that say who wrote a line. `labels` are a room's, and a direct chat has none. */
export function speakerFields(
  line: Pick<Line, 'author'> & Spoken,
  labels?: Labels,
): { from: string; name?: string | undefined; to?: string | undefined } {
  if (!labels) return { from: line.author };
  const from = line.author === 'persona' ? 'character' : line.author;
  return { from, name: line.author === 'operator' ? undefined : labels.of(line), to: labels.repliedTo(line) };
}

/** A room's line names the writer of what it quotes under `to`. */
const quoteFields = ({ author, text }: Quote, labels?: Labels): object =>
  labels ? { text } : { from: author === 'persona' ? 'you' : author, text };

/** A direct chat marks a line to answer only if it is out of place. A room marks each. */
export type MarkedLine = Line & { unread?: true; answerThis?: true };

/** Formats one message as the line of JSON that a model reads. */
export function lineOf(line: MarkedLine, zone: string, labels?: Labels): string {
  const { text, at, attachments, quote, unread, answerThis } = line;
  const attached = attachments.map(attachmentFields);
  // A spread of these would double what a prompt's history costs to write.
  const { from, name, to } = speakerFields(line, labels);
  return quoted({
    from,
    name,
    to,
    at: timeLabel(at, zone),
    inReplyTo: quote ? quoteFields(quote, labels) : undefined,
    text,
    attachments: attached.length > 0 ? attached : undefined,
    unread,
    answerThis,
  });
}
