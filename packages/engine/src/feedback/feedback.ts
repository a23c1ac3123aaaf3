import {
  type Feedback,
  found,
  iso,
  KithError,
  type NewFeedback,
  type Page,
  type Parsed,
  pageQuery,
  type Result,
  type Visibility,
} from '@kith/contracts';
import * as store from '@kith/store';
import { withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { orderProposal } from './propose.ts';

const NOT_THE_PERSONAS = { user: "the user's own", operator: "an operator's", system: 'a notice from Kith' };

const toFeedback = (row: store.FeedbackRow): Feedback => ({ ...row, at: iso(row.at) });

/** Stores feedback on one of a persona's bubbles, in place of any that it has. */
export async function giveFeedback(engine: Engine, messageId: string, given: NewFeedback): Promise<Result<Feedback>> {
  const { conversationId, author } = found(await store.findMessage(engine.db, messageId), 'message', messageId);
  // A bubble has one rating, which several users would overwrite. A note's proposal and a pair would also carry other
  // users' lines out of the room.
  if (store.isInRoom(conversationId))
    throw new KithError('not_a_bubble', 'Only a message in a direct chat takes feedback, and this one is in a room.');
  if (author !== 'persona')
    throw new KithError(
      'not_a_bubble',
      `Only a persona's message takes feedback, and this is ${NOT_THE_PERSONAS[author]}.`,
    );
  return withConversation(engine, conversationId, async (locked) => {
    const { tx, now } = locked;
    await store.putFeedback(tx, { ...given, id: newId('fb', now), messageId, at: now });
    if (given.note !== undefined) await orderProposal(locked);
    return toFeedback(found(await store.findFeedback(tx, messageId), 'message', messageId));
  });
}

export async function deleteFeedback({ db }: Engine, messageId: string): Promise<void> {
  if (await store.deleteFeedback(db, messageId)) return;
  found(await store.findMessage(db, messageId), 'message', messageId);
  throw new KithError('feedback_not_found', `The message ${JSON.stringify(messageId)} has no feedback.`);
}

export async function listFeedback(
  { db }: Engine,
  query: Omit<Parsed<'listFeedback', 'query'>, 'format'> & Visibility,
): Promise<Page<Feedback>> {
  const { cursor, limit = pageQuery.limit.def.defaultValue, ...filter } = query;
  const rows = await store.listFeedback(db, filter, readCursor(cursor, ID_CURSOR), limit + 1);
  return toPage(rows, limit, ({ id }) => id, toFeedback);
}
