// What an operator does while the users write, and afterwards.
import type { ActionCall, KithEvent, Page, Random, TurnSummary } from '@kith/contracts';
import type { Client } from './client.ts';
import { type Chat, markOf, villageOf } from './names.ts';
import type { Stage } from './stage.ts';

/** Tells whether a user has had their chance to confirm a call in the chat, however slow Kith is. A button then does it. */
function isLeftUnanswered({ awaited }: Stage, call: ActionCall): boolean {
  const mark = markOf(call);
  return Date.now() - Date.parse(call.createdAt) > 15_000 && ![...awaited].some((tag) => tag.endsWith(mark));
}

export async function decide(client: Client, call: ActionCall, approve: boolean): Promise<void> {
  const at = performance.now();
  const { status } = await client.ask([200, 409], 'POST', `/v1/action-calls/${call.id}/decision`, { approve });
  client.stage.journal.add(villageOf(call), 'decided', { callId: call.id, approve, at, won: status === 200 });
}

/** Retries the failed turns, and decides some of the calls that wait. It runs about once a second. */
export async function doRound(client: Client, random: Random): Promise<void> {
  const failed = await client.all<TurnSummary>('/v1/turns?retryable=true');
  const due = (await client.all<ActionCall>('/v1/action-calls?status=waiting')).filter((call) =>
    call.approval === 'user' ? isLeftUnanswered(client.stage, call) : random() < 0.2,
  );
  await Promise.all([
    ...failed.map(({ id }) => client.ask([202, 409], 'POST', `/v1/turns/${id}/retry`)),
    ...due.map((call) => decide(client, call, random() < 0.6)),
  ]);
}

/** Follows the log with a cursor for as long as `goesOn` is true, and then to its end. */
export async function follow(client: Client, goesOn: () => boolean): Promise<void> {
  for await (const { id, data } of client.each<KithEvent>('/v1/events', goesOn))
    client.stage.journal.add(villageOf(data as Chat), 'followed', id);
}

/** Lists what Kith has yet to finish. */
export async function unfinished(client: Client, webhookIds: string[]): Promise<string[]> {
  const lists = [
    ...['waiting', 'running'].map((status) => `/v1/action-calls?status=${status}`),
    ...['waiting', 'recalling', 'drafting', 'sending'].map((state) => `/v1/turns?state=${state}`),
    '/v1/turns?retryable=true',
    ...webhookIds.map((id) => `/v1/webhooks/${id}/deliveries?status=pending`),
  ];
  const left = [...client.stage.awaited].slice(0, 3);
  for (const path of lists) {
    const [first] = (await client.get<Page<unknown>>(`${path}&limit=1`)).data;
    if (first) left.push(`${path} has ${JSON.stringify(first)}`);
  }
  return left;
}
