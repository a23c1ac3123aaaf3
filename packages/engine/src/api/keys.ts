import { randomBytes } from 'node:crypto';
import {
  type AuditEntry,
  type Caller,
  found,
  iso,
  type Key,
  type NewKey,
  type NewToken,
  type Page,
  SECOND,
  TOKEN_PREFIX,
} from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { ID_CURSOR, NUMBER_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';

const newSecret = (prefix: string): string => prefix + randomBytes(24).toString('hex');

function toKey({ hash: _, createdAt, revokedAt, ...shown }: store.KeyRow): Key {
  return { ...shown, createdAt: iso(createdAt), revokedAt: iso(revokedAt) };
}

export async function createKey({ db, clock }: Engine, settings: NewKey): Promise<Key & { key: string }> {
  const key = newSecret('kith_');
  const row = {
    id: newId('key', clock.now()),
    ...settings,
    hash: store.hashOf(key),
    hint: key.slice(-4),
    createdAt: clock.now(),
    revokedAt: null,
  };
  await store.insertKey(db, row);
  return { ...toKey(row), key };
}

export async function listKeys({ db }: Engine, { cursor, limit }: PageQuery): Promise<Page<Key>> {
  return toPage(await store.listKeys(db, readCursor(cursor, ID_CURSOR) ?? '', limit + 1), limit, ({ id }) => id, toKey);
}

export async function revokeKey({ db, clock }: Engine, id: string): Promise<void> {
  found((await store.revokeKey(db, id, clock.now())) || null, 'key', id);
}

/** Makes a browser's token. It can see no persona that the key which made it cannot see. */
export async function createToken(
  { db, clock }: Engine,
  { keyId, visibility }: Caller,
  { userId, conversationId, roomId, ttlSeconds }: NewToken,
): Promise<{ token: string; expiresAt: string }> {
  if (conversationId !== undefined) {
    const owner = await store.ownerOf(db, 'conversation', conversationId);
    found(
      (owner?.userId === userId && (visibility.personaIds?.includes(owner.personaId ?? '') ?? true)) || null,
      'conversation',
      conversationId,
    );
  }
  const room =
    roomId === undefined ? null : found(await store.findVisibleRoom(db, visibility, { id: roomId }), 'room', roomId);
  const token = newSecret(TOKEN_PREFIX);
  const expiresAt = clock.now() + ttlSeconds * SECOND;
  await store.insertToken(db, {
    hash: store.hashOf(token),
    keyId,
    userId,
    conversationId: conversationId ?? null,
    roomKey: room?.key ?? null,
    personaIds: visibility.personaIds ?? null,
    expiresAt,
  });
  return { token, expiresAt: iso(expiresAt) };
}

export async function listAudit({ db }: Engine, { cursor, limit }: PageQuery): Promise<Page<AuditEntry>> {
  const rows = await store.listAudit(db, readCursor(cursor, NUMBER_CURSOR) ?? Number.MAX_SAFE_INTEGER, limit + 1);
  return toPage(
    rows,
    limit,
    ({ id }) => id,
    ({ id: _, at, ...entry }) => ({ at: iso(at), ...entry }),
  );
}
