// The rules for triggers.
import type { Evidence } from '../evidence.ts';
import { bubblesOf, dataOf, firingsOf, groupBy } from './events.ts';

/**
 * In each of a trigger's chats, no occurrence fires early or twice, and the last one fires, as the API says. An earlier
 * one may have given its place to the next, while it waited for a busy chat.
 */
export function firedOnce(evidence: Evidence): string[] {
  const { booked, occurrences } = evidence;
  const placeOf = ({ triggerId, chatId }: { triggerId: string; chatId: string }): string => `${triggerId} in ${chatId}`;
  const firings = groupBy(firingsOf(evidence), placeOf);
  const lasts = new Map(occurrences.map((last) => [placeOf(last), last]));
  const due = new Map(
    booked.flatMap(({ id, chatIds, times }) => chatIds.map((chatId) => [placeOf({ triggerId: id, chatId }), times])),
  );
  return [...new Set([...due.keys(), ...firings.keys()])].flatMap((place) => {
    const [times, own, last] = [due.get(place) ?? [], firings.get(place) ?? [], lasts.get(place)];
    if (own.some(({ at }, index) => at < (times[index] ?? Infinity)))
      return `${place} fired ${own.length} times for ${times.length} occurrences, or too early`;
    const isLastFired =
      last?.outcome === 'fired' &&
      Date.parse(last.at) === times.at(-1) &&
      own.some(({ id, at }) => id === (last.turnId ?? last.messageId) && at >= Date.parse(last.at));
    return isLastFired || times.length === 0 ? [] : `${place} never fired its last occurrence: ${JSON.stringify(last)}`;
  });
}

/** A bubble with no turn is its trigger's exact text. A trigger's turn comes to an end, which names the trigger. */
export function triggersSpeak(evidence: Evidence): string[] {
  const { booked, log } = evidence;
  const texts = new Map(booked.map(({ id, text }) => [id, text]));
  const endings = [...dataOf(log, 'turn.failed'), ...dataOf(log, 'turn.completed')];
  const named = new Map(endings.map(({ turnId, triggerId }) => [turnId, triggerId]));
  return [
    ...bubblesOf(log).flatMap(({ messageId, turnId, triggerId = '', text }) =>
      turnId || text === texts.get(triggerId) ? [] : `${messageId} is no trigger's text`,
    ),
    ...firingsOf(evidence).flatMap(({ id, triggerId }) =>
      texts.get(triggerId) || named.get(id) === triggerId ? [] : `${id} has no end that names ${triggerId}`,
    ),
  ];
}
