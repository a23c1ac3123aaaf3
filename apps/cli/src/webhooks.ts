import type { EventType } from '@kith/contracts';
import { all, type Session } from './session.ts';
import { table } from './table.ts';

export async function list({ kith, print }: Session): Promise<void> {
  const webhooks = await all(kith.list('/v1/webhooks'));
  const rows = webhooks.map(({ id, url, events, personaIds, batched, disabled, failingSince }) => ({
    id,
    url,
    state: disabled ? 'disabled' : failingSince ? `failing since ${failingSince}` : 'ok',
    events: events?.join(', ') ?? 'all',
    personas: personaIds?.join(', ') ?? 'all',
    batched: batched ? 'yes' : 'no',
  }));
  print(webhooks, table(rows, 'There is no webhook yet.'));
}

export async function create(
  { kith, print }: Session,
  url: string,
  options: { events?: EventType[]; persona?: string[]; batched?: boolean },
): Promise<void> {
  const made = await kith.request('post', '/v1/webhooks', {
    body: { url, events: options.events, personaIds: options.persona, batched: options.batched },
  });
  print(made, `Added ${made.id}. Its secret is shown only now:\n${made.secret}`);
}

export async function remove({ kith, print }: Session, id: string): Promise<void> {
  await kith.request('delete', '/v1/webhooks/{id}', { id });
  print({ id, deleted: true }, `Deleted ${id}.`);
}

async function setDisabled({ kith, print }: Session, id: string, { disabled }: { disabled: boolean }): Promise<void> {
  const changed = await kith.request('patch', '/v1/webhooks/{id}', { id, body: { disabled } });
  print(changed, `${disabled ? 'Disabled' : 'Enabled'} ${id}.`);
}

export const enable = (session: Session, id: string): Promise<void> => setDisabled(session, id, { disabled: false });
export const disable = (session: Session, id: string): Promise<void> => setDisabled(session, id, { disabled: true });

export async function rotate({ kith, print }: Session, id: string): Promise<void> {
  const rotated = await kith.request('post', '/v1/webhooks/{id}/rotate', { id, body: {} });
  print(rotated, `The old secret signs too for a day. The new one is shown only now:\n${rotated.secret}`);
}

export async function test({ kith, print }: Session, id: string): Promise<void> {
  const queued = await kith.request('post', '/v1/webhooks/{id}/test', { id });
  print(queued, `Sending ${queued.eventId}. \`kith webhooks deliveries ${id}\` shows how it went.`);
}

export async function deliveries({ kith, print }: Session, id: string): Promise<void> {
  const { data } = await kith.request('get', '/v1/webhooks/{id}/deliveries', { id });
  const rows = data.map(({ eventId, eventType, status, attemptCount, attempts }) => ({
    event: eventId,
    type: eventType,
    status,
    attempts: attemptCount,
    answer: attempts.at(-1)?.error ?? attempts.at(-1)?.status,
  }));
  print(data, table(rows, 'There is no delivery yet.'));
}

export async function replay({ kith, print }: Session, id: string): Promise<void> {
  const result = await kith.request('post', '/v1/webhooks/{id}/replay', { id, body: {} });
  print(result, `Dead deliveries that are sent again: ${result.replayed}.`);
}
