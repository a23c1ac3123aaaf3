// The rules for what personas say.
import { isDeepStrictEqual } from 'node:util';
import type { Evidence } from '../evidence.ts';
import { draftTextsIn } from '../names.ts';
import { bubblesOf, chatOf, dataOf, deletedIn, groupBy, PLAIN_REPORT, repeated, repliesOf } from './events.ts';

/** No text of the model comes under two ids, and no turn sends from two drafts or says a plain report twice. */
export function saidOnce({ delivered }: Evidence): string[] {
  const texts = bubblesOf(delivered).flatMap(({ text }) => draftTextsIn(text));
  return [
    ...repeated(texts, ({ call, index }) => `bubble ${index ?? 'picture'} of call ${call} came twice`),
    ...[...repliesOf(delivered)].flatMap(([turnId, own]) => [
      ...(new Set(own.map(({ text }) => draftTextsIn(text)[0]?.call)).size > 1 ? [`${turnId} sent two drafts`] : []),
      ...repeated(own, ({ text }) => `${turnId} said "${text}" twice`),
    ]),
  ];
}

/** A reply is its draft's texts in their order, and all of them unless it was interrupted. */
export function saidWhole({ prompts, regenerated, log }: Evidence): string[] {
  const written = new Map(prompts.map(({ call, texts }) => [call, texts]));
  const [replies, replaced] = [repliesOf(log), new Set(regenerated.map(({ oldTurnId }) => oldTurnId))];
  return dataOf(log, 'turn.completed').flatMap(({ turnId, outcome }) => {
    const said =
      replies
        .get(String(turnId))
        ?.map(({ text }) => text)
        .join('\n') ?? '';
    if (replaced.has(String(turnId)) || PLAIN_REPORT.test(said)) return [];
    const texts = draftTextsIn(said);
    const indexes = texts.flatMap(({ index }) => index ?? []);
    const isWhole = outcome !== 'replied' || indexes.length === written.get(texts[0]?.call ?? 0);
    return isWhole && indexes.every((index, at) => index === at) ? [] : `${turnId} is ${outcome} with "${said}"`;
  });
}

/** A chat's history has the bubbles that were sent and not deleted, in the same order. */
export function storedAsSent({ log, histories }: Evidence): string[] {
  const deleted = deletedIn(log);
  const sent = groupBy(
    bubblesOf(log).filter(({ messageId }) => !deleted.has(messageId)),
    chatOf,
  );
  return histories.flatMap(({ chatId, messages }) =>
    isDeepStrictEqual(
      messages.flatMap(({ author, id, text }) => (author === 'persona' ? id + text : [])),
      (sent.get(chatId) ?? []).map(({ messageId, text }) => messageId + text),
    )
      ? []
      : `${chatId} stores other bubbles than it sent`,
  );
}

/** A regenerated reply leaves no bubble, and one turn takes its place. A turn that fails may be adopted by a later one. */
export function regeneratedOnce({ regenerated, log, histories }: Evidence): string[] {
  const ended = new Set([...dataOf(log, 'turn.completed'), ...dataOf(log, 'turn.failed')].map(({ turnId }) => turnId));
  const speaking = new Set(
    histories.flatMap(({ messages }) => messages.flatMap(({ author, turnId }) => (author === 'persona' ? turnId : []))),
  );
  return [
    ...repeated(regenerated, ({ oldTurnId }) => `${oldTurnId} was regenerated twice`),
    ...regenerated.flatMap(({ oldTurnId, turnId }) => [
      ...(speaking.has(oldTurnId) ? [`${oldTurnId} was regenerated, and still has a bubble`] : []),
      ...(ended.has(turnId) ? [] : [`${turnId} never ended`]),
    ]),
  ];
}

/** In a room, no bubble of another reply comes between two of one reply. */
export function oneAtATime({ log }: Evidence): string[] {
  const replied = bubblesOf(log).filter(({ turnId }) => turnId);
  return [...groupBy(replied, chatOf).values()].flatMap((bubbles) =>
    repeated(
      bubbles.filter(({ turnId }, at) => turnId !== bubbles[at - 1]?.turnId),
      ({ turnId }) => `${turnId} was spoken over`,
    ),
  );
}
