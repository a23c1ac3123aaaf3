// The rules for who may know what.
import type { Evidence } from '../evidence.ts';
import { type Chat, draftTextsIn, markOf, marksIn, mayKnow } from '../names.ts';
import { bubblesOf } from './events.ts';

const strayIn = (marks: string[], chat: Chat, where: string): string[] =>
  marks.flatMap((mark) => (mayKnow(chat, mark) ? [] : `${where} of ${markOf(chat)} has ${mark}`));

/** No prompt has a mark that its chat may not know, whether or not its draft went out. */
export function promptsKeepSecrets({ prompts }: Evidence): string[] {
  return prompts.flatMap(({ call, chat, marks }) => strayIn(marks, chat, `the prompt ${call}`));
}

/** Nor does any field of an event or a stored message: a text, a description, or a call's arguments or result. */
export function chatsKeepSecrets({ delivered, histories }: Evidence): string[] {
  const chats = new Map(delivered.map(({ data }) => ['conversationId' in data && data.conversationId, data as Chat]));
  const marksOf = (value: unknown): string[] => marksIn(JSON.stringify(value));
  return [
    ...delivered.flatMap(({ id, data }) => strayIn(marksOf(data), data as Chat, id)),
    ...histories.flatMap(({ chatId, messages }) =>
      strayIn(marksOf(messages), chats.get(chatId) ?? { roomId: chatId }, 'the history'),
    ),
  ];
}

/** A draft goes out in the chat, and from the persona, that it was written for. */
export function draftsStayHome({ delivered, prompts }: Evidence): string[] {
  const seatOf = ({ personaId, roomId, userId }: Chat): string => `${personaId} with ${roomId ?? userId}`;
  const seats = new Map(prompts.map(({ call, chat }) => [call, seatOf(chat)]));
  return bubblesOf(delivered).flatMap((bubble) =>
    draftTextsIn(bubble.text).flatMap(({ call }) =>
      seats.get(call) === seatOf(bubble) ? [] : `${bubble.messageId} of ${seatOf(bubble)} is from ${seats.get(call)}`,
    ),
  );
}
