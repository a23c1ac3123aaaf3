// Plays the operator's server: an endpoint for single events, one for batches, and the URL of the actions.
import type { ActionRequest, KithEvent, WebhookWithSecret } from '@kith/contracts';
import type { Api } from '@kith/fixtures/api';
import { type Arrival, LocalServer, NEVER, Raw, type Receiver } from '@kith/testkit';
import { type Chat, villageOf } from './names.ts';
import { meet, type Stage } from './stage.ts';

function takeEvent({ journal, awaited }: Stage, event: KithEvent): void {
  journal.add(villageOf(event.data as Chat), 'delivered', event);
  if (event.type === 'turn.completed') for (const tag of event.data.clientIds) awaited.delete(tag);
  if (event.type === 'message.perceived' || event.type === 'room.message.perceived')
    for (const { fileId = '' } of event.data.attachments) awaited.delete(fileId);
}

function takeBatch({ journal }: Stage, events: KithEvent[]): void {
  for (const event of events) journal.add(villageOf(event.data as Chat), 'batched', { event, of: events.length });
}

/** The result repeats the arguments, and so has the mark of the message that asked for the call. */
function takeCall({ journal }: Stage, { body, headers }: Arrival, { answers }: { answers: boolean }): Raw {
  const { id, data }: ActionRequest = JSON.parse(body);
  const result = `Did ${id} for ${data.arguments.for}`;
  const call = { id, idempotencyKey: String(headers['idempotency-key']), body, at: performance.now() };
  journal.add(villageOf(data), 'invocations', { ...call, result: answers ? result : null });
  return new Raw(200, result);
}

export interface Endpoints {
  server: LocalServer;
  webhookIds: string[];
}

/** Starts the server and registers its endpoints. A `Receiver` keeps every request, so this only borrows its check. */
export async function openEndpoints(api: Api, stage: Stage, verifier: Receiver): Promise<Endpoints> {
  const secrets = new Map<string, string>();
  const server = new LocalServer((arrival) => {
    const { path, body } = arrival;
    const condition = meet(stage.receiver);
    if (condition === 'failing') return new Raw(503);
    let answer = new Raw(204);
    if (path === '/action') answer = takeCall(stage, arrival, { answers: condition === 'well' });
    else if (!verifier.verifies(arrival, secrets.get(path) ?? '')) stage.complaints.push(`A bad signature on ${body}`);
    else if (path === '/batches') takeBatch(stage, JSON.parse(body).events);
    else takeEvent(stage, JSON.parse(body));
    // A hanging server has taken the request. Only its answer is lost, so the request comes again.
    return condition === 'hanging' ? NEVER : answer;
  });
  await server.start();
  const webhookIds = [];
  for (const [path, settings] of Object.entries({ '/events': {}, '/batches': { batched: true } })) {
    const { id, secret } = await api.post<WebhookWithSecret>('/v1/webhooks', {
      url: server.origin + path,
      ...settings,
    });
    secrets.set(path, secret);
    webhookIds.push(id);
  }
  return { server, webhookIds };
}
