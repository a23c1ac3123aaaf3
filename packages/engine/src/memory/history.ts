import type { History, Result } from '@kith/contracts';
import { indexTerms, isLongScan, type Language, ROW_TERMS } from '@kith/memory';
import * as store from '@kith/store';
import { mapInBatches } from '../bulk.ts';
import { keeperOf } from '../conversation/audience.ts';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { nextMessage } from '../conversation/messages.ts';
import { setLastInbound } from '../conversation/state/activity.ts';
import type { Engine } from '../engine.ts';
import { embedLater, embedNow } from './embed.ts';
import { indexLater } from './index-step.ts';
import { type ChatScope, loadChat, withChat } from './scope.ts';
import { planSleep } from './sleep.ts';

export type Past = (History['messages'][number] & Partial<store.Speaker> & { terms?: number[] })[];

/** Stores messages as long since dealt with. The conversation's clocks move only forward, and never past now. */
export async function storePast(locked: LockedConversation, messages: Past): Promise<void> {
  const { tx, conversation, now } = locked;
  const { lastActivityAt, lastMessageAt } = conversation;
  const rows = messages
    .toSorted((a, b) => a.at - b.at)
    .map(({ author, text, at, clientId = null, terms, userId = null, personaId = null, speakerName = null }) =>
      nextMessage(locked, {
        author,
        text,
        at,
        clientId,
        userId,
        personaId,
        speakerName,
        ...(terms && { terms }),
        digest: clientId && digestOf([author, text]),
        status: author === 'user' ? 'settled' : 'sent',
        countsAsUnread: false,
      }),
    );
  await store.insertMessages(tx, rows);
  const latest = (known: number | null, row: store.MessageRow | undefined): number | null =>
    row ? Math.max(known ?? 0, Math.min(now, row.at)) : known;
  conversation.lastMessageAt = latest(lastMessageAt, rows.at(-1));
  conversation.lastActivityAt = Math.max(lastActivityAt, conversation.lastMessageAt ?? 0);
  const lastInbound = rows.findLast(({ author }) => author === 'user');
  if (!locked.room) setLastInbound(locked, latest(locked.participants.user.lastInboundAt, lastInbound));
  const { id, seq, searchSize } = conversation;
  if (rows.length > 0 && isLongScan(seq, searchSize - ROW_TERMS * seq))
    locked.due.push(...(await indexLater(tx, [id], now)));
}

/** Stores imported messages, and plans to sleep on them and to embed them. */
export async function storeImported(locked: LockedConversation, messages: Past): Promise<void> {
  await storePast(locked, messages);
  if (messages.length > 0) planSleep(locked);
  locked.due.push(...(await embedLater(locked.tx, keeperOf(locked), locked.conversation.id, locked.now + 60_000)));
}

/** Indexing a message's date takes about as long as this many characters. */
const DATE_COST = 100;

export const costOfMessage = ({ text }: { text: string }): number => text.length + DATE_COST;

/** Indexes the messages before the lock is taken. */
function withTerms(messages: Past, language: Language): Promise<Past> {
  return mapInBatches(messages, costOfMessage, (message) => ({
    ...message,
    terms: indexTerms(message.text, message.at, language),
  }));
}

export interface Imported {
  imported: number;
  skipped: number;
}

export function importHistory(engine: Engine, id: string, { messages }: History): Promise<Result<Imported>> {
  return importPast(engine, { of: 'conversation', id }, messages);
}

const hasClientId = (message: Past[number]): message is Past[number] & { clientId: string } =>
  message.clientId !== undefined;

/** Gives a text that is the same for a message and its repeat. In a room, each writer has client ids of their own. */
const keyOf = ({ clientId, userId, personaId }: Past[number] | store.MessageRow): string =>
  JSON.stringify([clientId, userId ?? null, personaId ?? null]);

/** Imports the messages whose client ids are new. `prepare` may refuse or complete those, under the lock. */
export async function importPast(
  engine: Engine,
  scope: ChatScope,
  given: Past,
  prepare = async (_locked: LockedConversation, fresh: Past): Promise<Past> => fresh,
): Promise<Result<Imported>> {
  const { persona } = await loadChat(engine, scope);
  const messages = await withTerms(given, persona);
  const { value: who, due } = await withChat(engine, scope, async (locked) => {
    const known = await store.findAllByClientId(locked.tx, locked.conversation.id, messages.filter(hasClientId));
    const seen = new Map<string, { author: string; text: string; digest?: string | null }>(
      known.map((message) => [keyOf(message), message]),
    );
    const fresh = messages.filter((message) => {
      if (message.clientId === undefined) return true;
      const first = seen.get(keyOf(message));
      // A message that was edited or deleted since is known by its digest.
      const isSameText = first?.text === message.text || first?.digest === digestOf([message.author, message.text]);
      if (first && (first.author !== message.author || !isSameText)) throw reusedClientId(message.clientId);
      seen.set(keyOf(message), message);
      return !first;
    });
    await storeImported(locked, await prepare(locked, fresh));
    return { persona: keeperOf(locked).persona, conversation: locked.conversation, imported: fresh.length };
  });
  await embedNow({ engine, ...who }, who.conversation.id, who.imported);
  return { value: { imported: who.imported, skipped: messages.length - who.imported }, due };
}
