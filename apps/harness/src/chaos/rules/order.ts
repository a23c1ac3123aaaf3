// The rules for events, in the log and at both endpoints. A `seq` may skip, so a gap shows only against the log.
import { isDeepStrictEqual } from 'node:util';
import type { KithEvent } from '@kith/contracts';
import type { Evidence } from '../evidence.ts';
import { chatOf, type Data, deletedIn, firstArrivals, groupBy, repeated } from './events.ts';

/** A typing event gets one short try. So it may be missing, or be read by a busy receiver after Kith has gone on. */
const isTyping = ({ type }: KithEvent): boolean => type.endsWith('typing.started');

const arrivalsIn = ({ delivered, batched }: Evidence): [string, KithEvent[]][] => [
  ['one by one', delivered],
  ['in batches', batched.map(({ event }) => event)],
];

function backwards(events: KithEvent[], where: string): string[] {
  const scoped = events.flatMap(({ id, data }) => ('seq' in data ? { id, ...(data as Data<'message.read'>) } : []));
  return [...groupBy(scoped, chatOf)].flatMap(([chatId, own]) => {
    const late = own.find(({ seq }, at) => seq <= (own[at - 1]?.seq ?? 0));
    return late ? `${late.id} of ${chatId} is out of order ${where}` : [];
  });
}

/** Each chat's events are in order in the log, and first arrive in that order. */
export function inOrder(evidence: Evidence): string[] {
  return [
    ...backwards(evidence.log, 'in the log'),
    ...arrivalsIn(evidence).flatMap(([how, events]) =>
      backwards(
        firstArrivals(events).filter((event) => !isTyping(event)),
        how,
      ),
    ),
  ];
}

/** Each endpoint gets every event of the log. */
export function noGaps(evidence: Evidence): string[] {
  return arrivalsIn(evidence).flatMap(([how, events]) => {
    const arrived = new Set(events.map(({ id }) => id));
    return evidence.log.flatMap((event) =>
      arrived.has(event.id) || isTyping(event) ? [] : `${event.id} (${event.type}) never came ${how}`,
    );
  });
}

/** What arrives is as the log has it, unless the log has since lost it to a deletion or got a new text from an edit. */
export function deliveredAsLogged(evidence: Evidence): string[] {
  const { log, accepted } = evidence;
  const [deleted, posted] = [deletedIn(log), new Map(accepted.map((message) => [message.id, message]))];
  function asLoggedNow(event: KithEvent): object | undefined {
    if (!/message\.(received|sent|perceived)$/.test(event.type)) return event;
    const data = event.data as Data<'message.received'>;
    const { text, editedTo } = posted.get(data.messageId) ?? {};
    if (deleted.has(data.messageId)) return undefined;
    return editedTo && data.text === text ? { ...event, data: { ...data, text: editedTo } } : event;
  }
  const logged = new Map(log.map((event) => [event.id, event]));
  return arrivalsIn(evidence).flatMap(([how, events]) =>
    events.flatMap((event) =>
      isDeepStrictEqual(asLoggedNow(event), logged.get(event.id)) ? [] : `${event.id} came ${how}, but not as logged`,
    ),
  );
}

/** A reader who followed the log under the faults got each of its events once. */
export function cursorNeverSkips({ log, followed }: Evidence): string[] {
  const got = new Set(followed);
  return [
    ...repeated(followed, (id) => `the cursor gave ${id} twice`),
    ...log.flatMap(({ id }) => (got.has(id) ? [] : `the cursor skipped ${id}`)),
  ];
}

/** A receiver that knows only direct chats must find nothing of a room under a type or a field that it knows. */
export function roomsStayApart({ log }: Evidence): string[] {
  return log.flatMap(({ id, type, data }) =>
    'roomId' in data && (!type.startsWith('room.') || 'conversationId' in data)
      ? `${id} looks like a direct chat's`
      : [],
  );
}
