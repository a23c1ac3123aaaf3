// The rules for what users write.
import { isDeepStrictEqual } from 'node:util';
import type { Evidence } from '../evidence.ts';
import { draftTextsIn, tagIn } from '../names.ts';
import { bubblesOf, chatOf, dataOf, groupBy, repeated, repliesOf } from './events.ts';

/** Each user's messages are received and stored once, in the order of their posting, and no others are. */
export function storedOnce({ accepted, log, histories }: Evidence): string[] {
  const placeOf = ({ userId, chatId }: { userId?: string | undefined; chatId: string }): string =>
    `${userId} in ${chatId}`;
  const received = dataOf(log, 'message.received').map((data) => ({
    ...data,
    id: data.messageId,
    chatId: chatOf(data),
  }));
  const stored = histories.flatMap(({ chatId, messages }) =>
    messages.flatMap((message) => (message.author === 'user' ? { ...message, chatId } : [])),
  );
  const kept = accepted.flatMap((each) => (each.isDeleted ? [] : { ...each, text: each.editedTo ?? each.text }));
  const [due, ...found] = [kept, received, stored].map((list) => groupBy<(typeof list)[number]>(list, placeOf));
  const inShort = (list: { id: string; text: string }[] = []): string =>
    list.map(({ id, text }) => `${id} ${text}`).join();
  return found.flatMap((own, at) =>
    [...new Set([...(due?.keys() ?? []), ...own.keys()])].flatMap((place) =>
      inShort(own.get(place)) === inShort(due?.get(place))
        ? []
        : `the ${at === 0 ? 'log' : 'history'} has other messages of ${place} than were posted`,
    ),
  );
}

/** A direct chat's message is settled once. A room's is settled once by each persona that it is for, and twice by none. */
export function settledOnce({ accepted, log }: Evidence): string[] {
  const settlements = groupBy(
    dataOf(log, 'turn.completed').flatMap((data) =>
      data.messageIds.map((id) => ('roomId' in data ? `${id} for ${data.personaId}` : id)),
    ),
    (id) => id,
  );
  const due = accepted.flatMap(
    ({ id, addressedTo }) => addressedTo?.map((personaId) => `${id} for ${personaId}`) ?? id,
  );
  return [...new Set([...due, ...settlements.keys()])].flatMap((id) =>
    settlements.get(id)?.length === 1 ? [] : `${id} was settled ${settlements.get(id)?.length ?? 0} times`,
  );
}

/** The model is never silent. So the turn that settles a message sends a draft whose prompt had that message to answer. */
export function answered({ accepted, regenerated, prompts, log }: Evidence): string[] {
  const tags = new Map(accepted.flatMap(({ id, text, isDeleted }) => (isDeleted ? [] : [[id, tagIn(text)]])));
  const answers = new Map(prompts.map(({ call, answers }) => [call, answers]));
  const [replies, replaced] = [repliesOf(log), new Set(regenerated.map(({ oldTurnId }) => oldTurnId))];
  return dataOf(log, 'turn.completed').flatMap(({ turnId, messageIds, outcome }) => {
    if (replaced.has(String(turnId))) return [];
    const [text] = draftTextsIn(replies.get(String(turnId))?.[0]?.text ?? '');
    return messageIds.flatMap((id) =>
      !tags.has(id) || answers.get(text?.call ?? 0)?.includes(tags.get(id) ?? '')
        ? []
        : `${turnId} settled ${id} as ${outcome}, and did not answer it`,
    );
  });
}

/** Each edit and deletion that was asked for is told once, no other is, and the log keeps no deleted text. */
export function changedOnce({ accepted, log }: Evidence): string[] {
  const edits = groupBy(dataOf(log, 'message.edited'), ({ messageId }) => messageId);
  const deleted = dataOf(log, 'message.deleted');
  const deletions = groupBy(deleted, ({ messageId }) => messageId);
  const astray = accepted.flatMap(({ id, editedTo, isDeleted }) => {
    const found = [edits.get(id)?.length ?? 0, deletions.get(id)?.length ?? 0];
    return isDeepStrictEqual(found, [editedTo ? 1 : 0, isDeleted ? 1 : 0])
      ? []
      : `${id} has ${found[0]} edits and ${found[1]} deletions`;
  });
  const kept = [...dataOf(log, 'message.received'), ...dataOf(log, 'message.perceived'), ...bubblesOf(log)].flatMap(
    ({ messageId }) => (deletions.has(messageId) ? `the log keeps the text of ${messageId}` : []),
  );
  return [...astray, ...kept, ...repeated(deleted, ({ messageId }) => `${messageId} was deleted twice`)];
}
