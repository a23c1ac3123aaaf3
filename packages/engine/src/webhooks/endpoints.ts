import {
  type Delivery,
  found,
  invalidRequest,
  iso,
  KithError,
  type NewWebhook,
  type Outbound,
  type Page,
  type Parsed,
  type Replay,
  type Result,
  type Webhook,
  type WebhookChange,
  type WebhookWithSecret,
} from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { ID_CURSOR, NUMBER_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';
import { disable, probeAt } from './health.ts';
import { unmasked } from './masked-url.ts';
import { newSecret, rotated, withoutPassword } from './signing.ts';
import { publishEvents } from './start.ts';

const HEALTHY = { failingSince: null, failedMs: 0, countedAt: null };

function toWebhook(endpoint: store.Endpoint): Webhook {
  const { id, url, events, personaIds, batched, disabledReason, failingSince, createdAt } = endpoint;
  return {
    id,
    url: withoutPassword(url),
    events,
    personaIds,
    batched,
    disabled: disabledReason !== null,
    disabledReason,
    failingSince: iso(failingSince),
    createdAt: iso(createdAt),
  };
}

function checkUrl(outbound: Outbound, url: string | undefined): void {
  const message = url && outbound.refusal(url);
  if (message) throw invalidRequest([{ path: 'url', message }]);
}

function withEndpoint<T>(
  { db }: Engine,
  id: string,
  work: (tx: store.Transaction, endpoint: store.Endpoint) => Promise<T>,
): Promise<T> {
  return db.transaction(async (tx) => work(tx, found(await store.lockEndpoint(tx, id), 'webhook', id)));
}

function checkEnabled({ disabledReason }: store.Endpoint): void {
  if (disabledReason)
    throw new KithError(
      'webhook_disabled',
      `This endpoint is disabled (${disabledReason}). Enable it first, with {"disabled": false}.`,
    );
}

export async function createWebhook(
  { db, clock }: Engine,
  outbound: Outbound,
  settings: NewWebhook,
): Promise<WebhookWithSecret> {
  checkUrl(outbound, settings.url);
  const now = clock.now();
  const unset = { oldSecret: null, oldSecretUntil: null, disabledReason: null, releasedAt: null, resumedAt: null };
  const endpoint: store.Endpoint = {
    id: newId('wh', now),
    secret: newSecret(),
    createdAt: now,
    ...settings,
    ...unset,
    ...HEALTHY,
  };
  await store.saveEndpoint(db, endpoint);
  return { ...toWebhook(endpoint), secret: endpoint.secret };
}

export async function getWebhook({ db }: Engine, id: string): Promise<Parsed<'getWebhook', 'response'>> {
  return {
    ...toWebhook(found(await store.findEndpoint(db, id), 'webhook', id)),
    pendingDeliveries: await store.countDeliveries(db, id, 'pending'),
    deadDeliveries: await store.countDeliveries(db, id, 'dead'),
  };
}

export async function listWebhooks({ db }: Engine, { cursor, limit }: PageQuery): Promise<Page<Webhook>> {
  return toPage(
    await store.listEndpoints(db, readCursor(cursor, ID_CURSOR) ?? '', limit + 1),
    limit,
    (row) => row.id,
    toWebhook,
  );
}

/** Changes an endpoint. Enabling it or giving it a new URL forgets its past failures, and tries its backlog at once. */
export function changeWebhook(
  engine: Engine,
  outbound: Outbound,
  id: string,
  { disabled, ...change }: WebhookChange,
): Promise<Result<Webhook>> {
  checkUrl(outbound, change.url);
  return withEndpoint(engine, id, async (tx, before) => {
    const url = change.url === undefined ? before.url : unmasked(change.url, before.url);
    const endpoint = { ...before, ...change, url } as store.Endpoint;
    const moved = url !== before.url;
    if (moved || disabled === false) Object.assign(endpoint, HEALTHY);
    if (disabled && !before.disabledReason) {
      await disable(tx, endpoint, 'operator');
      return { value: toWebhook({ ...endpoint, disabledReason: 'operator' }), due: [] };
    }
    if (disabled === false) endpoint.disabledReason = null;
    await store.saveEndpoint(tx, endpoint);
    const value = toWebhook(endpoint);
    const now = engine.clock.now();
    if (moved) return { value, due: await store.restartBacklog(tx, id, now) };
    return { value, due: disabled === false ? await probeAt(tx, id, now) : [] };
  });
}

export function deleteWebhook(engine: Engine, id: string): Promise<void> {
  return withEndpoint(engine, id, (tx) => store.deleteEndpoint(tx, id));
}

export function rotateSecret(engine: Engine, id: string, overlapSeconds: number): Promise<WebhookWithSecret> {
  return withEndpoint(engine, id, async (tx, endpoint) => {
    const secrets = rotated(endpoint.secret, engine.clock.now(), overlapSeconds);
    await store.saveEndpoint(tx, { ...endpoint, ...secrets });
    return { ...toWebhook(endpoint), secret: secrets.secret };
  });
}

export function testWebhook(engine: Engine, id: string): Promise<Result<{ eventId: string }>> {
  return withEndpoint(engine, id, async (tx, endpoint) => {
    checkEnabled(endpoint);
    const now = engine.clock.now();
    const event: store.NewEvent = {
      id: newId('evt', now),
      type: 'webhook.test',
      at: now,
      personaKey: null,
      conversationId: null,
      data: { webhookId: id },
    };
    return { value: { eventId: event.id }, due: await publishEvents(tx, [event], now) };
  });
}

function toDelivery({ id, type, conversationId, status, at, attemptCount, attempts }: store.DeliveryRow): Delivery {
  return { eventId: id, eventType: type, conversationId, status, createdAt: iso(at), attemptCount, attempts };
}

export async function listDeliveries(
  engine: Engine,
  id: string,
  { status, cursor, limit }: Parsed<'listDeliveries', 'query'>,
): Promise<Page<Delivery>> {
  found(await store.findEndpoint(engine.db, id), 'webhook', id);
  const rows = await store.listDeliveries(
    engine.db,
    id,
    status,
    readCursor(cursor, NUMBER_CURSOR) ?? Number.MAX_SAFE_INTEGER,
    limit + 1,
  );
  return toPage(rows, limit, (row) => row.ordinal, toDelivery);
}

/** Tries what waits for an endpoint now. Each conversation still sends only its oldest event first. */
export function retryDeliveries(engine: Engine, id: string): Promise<Result<{ pending: number }>> {
  return withEndpoint(engine, id, async (tx, endpoint) => {
    checkEnabled(endpoint);
    const pending = await store.countDeliveries(tx, id, 'pending');
    return { value: { pending }, due: await store.retryBacklog(tx, id, engine.clock.now()) };
  });
}

export function replayDeliveries(engine: Engine, id: string, selection: Replay): Promise<{ replayed: number }> {
  return withEndpoint(engine, id, async (tx, endpoint) => {
    checkEnabled(endpoint);
    const replayed = await store.reviveDeliveries(tx, id, selection, engine.clock.now());
    if (selection.eventId !== undefined) found(replayed || null, 'delivery', selection.eventId);
    return { replayed };
  });
}
