// The views of a village's events that the rules share.
import type { ChatEventType, EventData, KithEvent } from '@kith/contracts';
import type { Evidence } from '../evidence.ts';

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Gives the keys that more than one item has. */
export const repeated = <T>(items: T[], keyOf: (item: T) => string): string[] =>
  [...groupBy(items, keyOf)].flatMap(([key, own]) => (own.length > 1 ? key : []));

export const firstArrivals = (events: KithEvent[]): KithEvent[] =>
  [...groupBy(events, ({ id }) => id).values()].map(([first]) => first as KithEvent);

export type Data<T extends ChatEventType> = EventData<T> | EventData<`room.${T}`>;

/** Gives the data of the events of one type, in direct chats and in rooms. */
export function dataOf<T extends ChatEventType>(events: KithEvent[], wanted: T): Data<T>[] {
  const inRoom = `room.${wanted}`;
  return firstArrivals(events.filter(({ type }) => type === wanted || type === inRoom)).map(
    ({ data }) => data as Data<T>,
  );
}

export const chatOf = (data: { conversationId: string } | { roomId: string }): string =>
  'roomId' in data ? data.roomId : data.conversationId;

/** Gives all that personas said: their replies, and the texts of triggers, which have no turn. */
export const bubblesOf = (events: KithEvent[]): Data<'message.sent'>[] =>
  dataOf(events, 'message.sent').filter(({ author }) => author === 'persona');

export const repliesOf = (events: KithEvent[]): Map<string, Data<'message.sent'>[]> =>
  groupBy(
    bubblesOf(events).filter(({ turnId }) => turnId),
    ({ turnId }) => String(turnId),
  );

export const deletedIn = (events: KithEvent[]): Set<string> =>
  new Set(dataOf(events, 'message.deleted').map(({ messageId }) => messageId));

/** Kith's own words for a call, which go out when the model fails. */
export const PLAIN_REPORT = /Done\.|didn’t go through|let you know when|Shall I go ahead/;

export interface Firing {
  /** The id of its message or its turn. */
  id: string;
  triggerId: string;
  chatId: string;
  /** The time of its first event. */
  at: number;
}

/** The turn that regenerates a trigger's reply names the trigger too, and is no firing. */
export function firingsOf({ log, regenerated }: Evidence): Firing[] {
  const redone = new Set<string | null>(regenerated.map(({ turnId }) => turnId));
  const signs = log.flatMap(({ data, timestamp }) => {
    const own = data as Data<'message.sent'>;
    const { triggerId, turnId, messageId } = own;
    return triggerId && !redone.has(turnId)
      ? { id: turnId ?? messageId, triggerId, chatId: chatOf(own), at: Date.parse(timestamp) }
      : [];
  });
  return [...groupBy(signs, ({ id }) => id).values()].map(([first]) => first as Firing);
}
