import { isDeepStrictEqual } from 'node:util';
import type { ChatEventType, EventData, KithEvent } from '@kith/contracts';
import { type Evidence, marksIn, mayKnow, placeOf } from './evidence.ts';

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

const firstArrivals = (events: KithEvent[]): KithEvent[] =>
  [...groupBy(events, ({ id }) => id).values()].map(([first]) => first as KithEvent);

type Data<T extends ChatEventType> = EventData<T> | EventData<`room.${T}`>;

/** Gives the data of the events of one type, in direct chats and in rooms. */
function dataOf<T extends ChatEventType>(events: KithEvent[], wanted: T): Data<T>[] {
  return firstArrivals(events).flatMap(({ type, data }) =>
    type === wanted || type === `room.${wanted}` ? [data as Data<T>] : [],
  );
}

const chatOf = (data: { conversationId: string } | { roomId: string }): string =>
  'roomId' in data ? data.roomId : data.conversationId;

const bubblesOf = (events: KithEvent[]): Data<'message.sent'>[] =>
  dataOf(events, 'message.sent').filter(({ author }) => author === 'persona');

const deletedIn = (events: KithEvent[]): Set<string> =>
  new Set(dataOf(events, 'message.deleted').map(({ messageId }) => messageId));

/** A direct chat's message is settled once. A room's is settled once by each persona that it is for, and twice by none. */
function settledOnce({ accepted, delivered, messages }: Evidence): string[] {
  const settlements = groupBy(
    dataOf(delivered, 'turn.completed').flatMap((data) =>
      data.messageIds.map((id) => ('roomId' in data ? `${id} for ${data.personaId}` : id)),
    ),
    (id) => id,
  );
  const due = accepted.flatMap(
    ({ id, addressedTo }) => addressedTo?.map((personaId) => `${id} for ${personaId}`) ?? id,
  );
  const known = new Set(accepted.map(({ id }) => id));
  const stored = [...messages.values()].flat().filter(({ author }) => author === 'user');
  return [
    ...[...new Set([...due, ...settlements.keys()])].flatMap((id) =>
      settlements.get(id)?.length === 1 ? [] : `${id} was settled ${settlements.get(id)?.length ?? 0} times`,
    ),
    ...stored.flatMap(({ id }) => (known.has(id) ? [] : `${id} is stored, but no 202 named it`)),
  ];
}

function saidOnce({ delivered, messages }: Evidence): string[] {
  const bubbles = bubblesOf(delivered);
  const twice = [...groupBy(bubbles, ({ text }) => text)].flatMap(([text, copies]) =>
    copies.length > 1 ? `"${text}" came under ${copies.length} ids` : [],
  );
  const twoDrafts = [...groupBy(bubbles, ({ turnId }) => String(turnId))].flatMap(([turnId, own]) =>
    new Set(own.map(({ text }) => placeOf(text).call)).size > 1 ? `${turnId} sent bubbles of two drafts` : [],
  );
  const deleted = deletedIn(delivered);
  const sent = groupBy(
    bubbles.filter(({ messageId }) => !deleted.has(messageId)),
    chatOf,
  );
  const unlikeHistory = [...messages].flatMap(([id, history]) => {
    const stored = history.filter(({ author }) => author === 'persona').map((message) => message.id);
    return isDeepStrictEqual(stored.sort(), (sent.get(id) ?? []).map(({ messageId }) => messageId).sort())
      ? []
      : `${id} stores other bubbles than it sent`;
  });
  return [...twice, ...twoDrafts, ...unlikeHistory];
}

function inOrder({ delivered, log, accepted }: Evidence): string[] {
  const backwards = (events: KithEvent[], where: string): string[] => {
    const scoped = firstArrivals(events).flatMap(({ data }) => ('seq' in data ? [data as Data<'message.read'>] : []));
    return [...groupBy(scoped, chatOf)].flatMap(([id, own]) =>
      own.some(({ seq }, at) => seq <= (own[at - 1]?.seq ?? 0)) ? `${id} is out of order ${where}` : [],
    );
  };
  const skipped = [...groupBy(bubblesOf(delivered), ({ text }) => String(placeOf(text).call))].flatMap(([call, own]) =>
    own.some(({ text }, at) => placeOf(text).index !== at) ? `the bubbles of call ${call} are out of order` : [],
  );
  const received = groupBy(dataOf(log, 'message.received'), (data) => `${data.userId} in ${chatOf(data)}`);
  const shuffled = [...groupBy(accepted, ({ userId, chatId }) => `${userId} in ${chatId}`)].flatMap(([id, own]) =>
    isDeepStrictEqual(
      own.flatMap(({ text, editedTo, isDeleted }) => (isDeleted ? [] : (editedTo ?? text))),
      received.get(id)?.map(({ text }) => text) ?? [],
    )
      ? []
      : `the messages of ${id} were not received as they were posted`,
  );
  return [...backwards(delivered, 'at the receiver'), ...backwards(log, 'in the log'), ...skipped, ...shuffled];
}

/**
 * A typing event may be dropped, so only its absence at the receiver is no fault. A message's event may have been
 * delivered before the log lost it to a deletion, or got a new text from an edit.
 */
function logEqualsDelivered({ log, delivered, accepted }: Evidence): string[] {
  const [deleted, posted] = [deletedIn(log), new Map(accepted.map((message) => [message.id, message]))];
  function asLoggedNow(event: KithEvent): object | undefined {
    if (!/message\.(received|sent)$/.test(event.type)) return event;
    const data = event.data as Data<'message.received'>;
    const { text, editedTo } = posted.get(data.messageId) ?? {};
    if (deleted.has(data.messageId)) return undefined;
    return editedTo && data.text === text ? { ...event, data: { ...data, text: editedTo } } : event;
  }
  const logged = new Map(log.map((event) => [event.id, event]));
  const arrived = new Set(delivered.map(({ id }) => id));
  return [
    ...(logged.size === log.length ? [] : ['the log repeats an id']),
    ...log.flatMap(({ id, type }) =>
      arrived.has(id) || type.endsWith('typing.started') ? [] : `${id} (${type}) was never delivered`,
    ),
    ...delivered.flatMap((event) =>
      isDeepStrictEqual(asLoggedNow(event), logged.get(event.id))
        ? []
        : `${event.id} was delivered, but is not so in the log`,
    ),
  ];
}

/** Each edit and deletion that was asked for is told once and is in the history, and no other is. */
function changedOnce({ accepted, log, messages }: Evidence): string[] {
  const stored = new Map([...messages.values()].flat().map(({ id, text }) => [id, text]));
  const edits = groupBy(dataOf(log, 'message.edited'), ({ messageId }) => messageId);
  const deletions = groupBy(dataOf(log, 'message.deleted'), ({ messageId }) => messageId);
  const astray = accepted.flatMap(({ id, text, editedTo, isDeleted }) => {
    const found = [stored.get(id), edits.get(id)?.length ?? 0, deletions.get(id)?.length ?? 0];
    const due = isDeleted ? [undefined, 0, 1] : [editedTo ?? text, editedTo ? 1 : 0, 0];
    return isDeepStrictEqual(found, due) ? [] : `${id} has the text, edits and deletions ${JSON.stringify(found)}`;
  });
  const kept = [...dataOf(log, 'message.received'), ...bubblesOf(log)].flatMap(({ messageId }) =>
    deletions.has(messageId) ? `the log keeps the text of ${messageId}` : [],
  );
  const twice = [...deletions].flatMap(([id, own]) => (own.length > 1 ? `${id} was deleted twice` : []));
  return [...astray, ...kept, ...twice];
}

/** A regenerated reply leaves no bubble, and one turn takes its place. A turn that fails may be adopted by a later one. */
function regeneratedOnce({ regenerated, log, messages }: Evidence): string[] {
  const ended = new Set([...dataOf(log, 'turn.completed'), ...dataOf(log, 'turn.failed')].map(({ turnId }) => turnId));
  const speaking = new Set(
    [...messages.values()].flat().flatMap(({ author, turnId }) => (author === 'persona' ? turnId : [])),
  );
  return [...groupBy(regenerated, ({ oldTurnId }) => oldTurnId)].flatMap(([oldTurnId, own]) => [
    ...(own.length > 1 ? [`${oldTurnId} was regenerated ${own.length} times`] : []),
    ...(speaking.has(oldTurnId) ? [`${oldTurnId} was regenerated, and still has a bubble`] : []),
    ...own.flatMap(({ turnId }) => (ended.has(turnId) ? [] : `${turnId} never ended`)),
  ]);
}

function nothingCrossed({ delivered, messages }: Evidence): string[] {
  const texts = [
    ...bubblesOf(delivered),
    ...dataOf(delivered, 'message.received'),
    ...[...messages.values()].flat().filter(({ author }) => author !== 'system'),
  ];
  return texts.flatMap((said) => {
    const marks = marksIn(said.text);
    const isInPlace = marks.length > 0 && marks.every((mark) => mayKnow(said, mark));
    return isInPlace ? [] : `"${said.text}" is in the chat of ${'roomId' in said ? said.roomId : said.userId}`;
  });
}

/** In a room, no bubble of another reply comes between two of one reply. */
function oneAtATime({ log }: Evidence): string[] {
  return [...groupBy(bubblesOf(log), chatOf).values()].flatMap((bubbles) => {
    const starts = bubbles.filter(({ turnId }, at) => turnId !== bubbles[at - 1]?.turnId);
    return [...groupBy(starts, ({ turnId }) => String(turnId))].flatMap(([turnId, own]) =>
      own.length > 1 ? `${turnId} was spoken over` : [],
    );
  });
}

/** A receiver that knows only direct chats must find nothing of a room under a type or a field that it knows. */
function roomsStayApart({ log }: Evidence): string[] {
  return log.flatMap(({ id, type, data }) =>
    'roomId' in data && (!type.startsWith('room.') || 'conversationId' in data)
      ? `${id} looks like a direct chat's`
      : [],
  );
}

const CHECKS = {
  settledOnce,
  saidOnce,
  changedOnce,
  regeneratedOnce,
  inOrder,
  logEqualsDelivered,
  nothingCrossed,
  oneAtATime,
  roomsStayApart,
};

/** Each broken promise, under the name of its check. An empty object is a pass. */
export function check(evidence: Evidence): Record<string, string[]> {
  const results = Object.entries(CHECKS).map(([name, faultsIn]) => [name, faultsIn(evidence)] as const);
  return Object.fromEntries(results.filter(([, faults]) => faults.length > 0));
}
