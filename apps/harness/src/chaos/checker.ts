import { isDeepStrictEqual } from 'node:util';
import type { EventData, EventType, KithEvent } from '@kith/contracts';
import { type Evidence, markOf, marksIn, placeOf } from './evidence.ts';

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

function dataOf<T extends EventType>(events: KithEvent[], wanted: T): EventData<T>[] {
  return firstArrivals(events).flatMap(({ type, data }) => (type === wanted ? [data as EventData<T>] : []));
}

const bubblesOf = (events: KithEvent[]): EventData<'message.sent'>[] =>
  dataOf(events, 'message.sent').filter(({ author }) => author === 'persona');

function settledOnce({ accepted, delivered, messages }: Evidence): string[] {
  const settlements = groupBy(
    dataOf(delivered, 'turn.completed').flatMap(({ messageIds }) => messageIds),
    (id) => id,
  );
  const known = new Set(accepted.map(({ id }) => id));
  const stored = [...messages.values()].flat().filter(({ author }) => author === 'user');
  return [
    ...accepted.flatMap(({ id }) =>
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
  const sent = groupBy(bubbles, ({ conversationId }) => conversationId);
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
    const scoped = firstArrivals(events).flatMap(({ data }) =>
      'seq' in data ? [data as EventData<'message.read'>] : [],
    );
    return [...groupBy(scoped, ({ conversationId }) => conversationId)].flatMap(([id, own]) =>
      own.some(({ seq }, at) => seq <= (own[at - 1]?.seq ?? 0)) ? `${id} is out of order ${where}` : [],
    );
  };
  const skipped = [...groupBy(bubblesOf(delivered), ({ text }) => String(placeOf(text).call))].flatMap(([call, own]) =>
    own.some(({ text }, at) => placeOf(text).index !== at) ? `the bubbles of call ${call} are out of order` : [],
  );
  const received = groupBy(dataOf(log, 'message.received'), ({ conversationId }) => conversationId);
  const shuffled = [...groupBy(accepted, ({ conversationId }) => conversationId)].flatMap(([id, own]) =>
    isDeepStrictEqual(
      own.map(({ text }) => text),
      received.get(id)?.map(({ text }) => text),
    )
      ? []
      : `${id} did not receive its messages as they were posted`,
  );
  return [...backwards(delivered, 'at the receiver'), ...backwards(log, 'in the log'), ...skipped, ...shuffled];
}

/** A typing event may be dropped, so only its absence at the receiver is no fault. */
function logEqualsDelivered({ log, delivered }: Evidence): string[] {
  const logged = new Map(log.map((event) => [event.id, event]));
  const arrived = new Set(delivered.map(({ id }) => id));
  return [
    ...(logged.size === log.length ? [] : ['the log repeats an id']),
    ...log.flatMap(({ id, type }) =>
      arrived.has(id) || type === 'typing.started' ? [] : `${id} (${type}) was never delivered`,
    ),
    ...delivered.flatMap((event) =>
      isDeepStrictEqual(event, logged.get(event.id)) ? [] : `${event.id} was delivered, but is not so in the log`,
    ),
  ];
}

function nothingCrossed({ delivered, messages }: Evidence): string[] {
  const texts = [
    ...bubblesOf(delivered),
    ...dataOf(delivered, 'message.received'),
    ...[...messages.values()].flat().filter(({ author }) => author !== 'system'),
  ];
  return texts.flatMap(({ text, userId }) =>
    isDeepStrictEqual(marksIn(text), [markOf(userId)]) ? [] : `"${text}" is in the conversation of ${userId}`,
  );
}

const CHECKS = { settledOnce, saidOnce, inOrder, logEqualsDelivered, nothingCrossed };

/** Each broken promise, under the name of its check. An empty object is a pass. */
export function check(evidence: Evidence): Record<string, string[]> {
  const results = Object.entries(CHECKS).map(([name, faultsIn]) => [name, faultsIn(evidence)] as const);
  return Object.fromEntries(results.filter(([, faults]) => faults.length > 0));
}
