import { type ChatLogImport, type ChatLogQuery, type DueStep, found, type Result } from '@kith/contracts';
import type { ChatLog, ChatLogSettings, LoggedMessage } from '@kith/core';
import { indexTerms } from '@kith/memory';
import * as store from '@kith/store';
import { inBatches, thenRest } from '../bulk.ts';
import { userNameOf } from '../conversation/audience.ts';
import { digestOf } from '../conversation/client-ids.ts';
import { type LockedConversation, withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { costOfMessage, storeImported } from './history.ts';

/** How far an import has come. */
interface Progress {
  imported: number;
  /** The time of the last message so far. No later one may go before it, even if an earlier import used another zone. */
  latest: number;
}

/** Stores the messages of a batch that no import has brought yet. */
async function storeBatch(
  locked: LockedConversation,
  batch: (Omit<LoggedMessage, 'mark'> & { clientId: string; terms: number[] })[],
  { imported, latest }: Progress,
): Promise<Progress> {
  const stored = await store.findAllByClientId(locked.tx, locked.conversation.id, batch);
  const storedAt = new Map(stored.map(({ clientId, at }) => [clientId, at]));
  const fresh = batch.flatMap((message) => {
    latest = Math.max(latest, storedAt.get(message.clientId) ?? message.at);
    return storedAt.has(message.clientId) ? [] : { ...message, at: latest };
  });
  if (fresh.length > 0) await storeImported(locked, fresh);
  return { imported: imported + fresh.length, latest };
}

/**
 * Imports a chat log, which `read` checks as a whole before anything is stored. Each batch is a transaction of its own, so
 * an import that was cut short is finished by sending the file again.
 */
export async function importChatLog(
  engine: Engine,
  id: string,
  query: ChatLogQuery,
  read: (settings: ChatLogSettings) => ChatLog | Promise<ChatLog>,
): Promise<Result<ChatLogImport>> {
  const now = engine.clock.now();
  const chat = found(await store.loadSnapshot(engine.db, id, now), 'conversation', id);
  const { persona, user } = chat;
  const timezone = query.timezone ?? user.timezone ?? persona.timezone;
  const names = { persona: persona.displayName, user: userNameOf(chat) };
  const { messages, warnings } = await read({ ...query, timezone, names, now });

  let progress: Progress = { imported: 0, latest: 0 };
  const due: DueStep[] = [];
  for (const batch of inBatches(messages, costOfMessage)) {
    const result = await thenRest(() => {
      const indexed = batch.map(({ author, text, at, mark }) => ({
        author,
        text,
        at,
        clientId: `log.${digestOf([author, text, mark])}`,
        terms: indexTerms(text, at, persona),
      }));
      return withConversation(engine, id, (locked) => storeBatch(locked, indexed, progress));
    });
    progress = result.value;
    due.push(...result.due);
  }
  return { value: { imported: progress.imported, skipped: messages.length - progress.imported, warnings }, due };
}
