import { setTimeout as sleep } from 'node:timers/promises';
import type { Random, Receipt, RoomReceipt } from '@kith/contracts';
import type { Api } from '@kith/fixtures/api';
import { type Accepted, markOf, NAMES } from './evidence.ts';

/** A user in one chat: with a persona, or in a room. */
export type User = { userId: string; random: Random } & ({ personaId: string } | { roomId: string });

function requestOf(user: User, index: number): { path: string; body: { text: string; [field: string]: string } } {
  const { userId, random } = user;
  const clientId = `${userId}-${index}`;
  if ('personaId' in user) {
    const text = `message ${index} ${markOf(userId)}`;
    return { path: '/v1/messages', body: { personaId: user.personaId, userId, text, clientId } };
  }
  const text = ['message', index, markOf(userId, user.roomId), ...NAMES.filter(() => random() < 0.25)].join(' ');
  return { path: `/v1/rooms/${user.roomId}/messages`, body: { userId, text, clientId } };
}

const GIVE_UP_AFTER_MS = 120_000;

export function acceptedOf(receipt: Receipt | RoomReceipt, userId: string, text: string): Accepted {
  const chat =
    'roomId' in receipt
      ? { chatId: receipt.roomId, addressedTo: receipt.addressedTo }
      : { chatId: receipt.conversationId };
  return { id: receipt.id, userId, text, ...chat };
}

/** Posts as a careful client does: the same `clientId` again, to any gateway, until one says 202. */
async function post(gateways: Api[], user: User, index: number): Promise<Accepted> {
  const { userId, random } = user;
  const { path, body } = requestOf(user, index);
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  for (let attempt = Math.floor(random() * gateways.length); Date.now() < deadline; attempt++) {
    const gateway = gateways[attempt % gateways.length] as Api;
    const answer = await gateway.raw<Receipt | RoomReceipt>('POST', path, body).catch(() => null);
    if (answer?.status === 202) return acceptedOf(answer.body, userId, body.text);
    if (answer && answer.status !== 503)
      throw new Error(`A message was answered with ${answer.status}: ${JSON.stringify(answer.body)}`);
    await sleep(500);
  }
  throw new Error('No gateway took a message for two minutes.');
}

/** One user's messages over about `spanMs`: bursts, messages timed to land inside a reply, and lulls. */
export async function chat(
  gateways: Api[],
  user: User,
  count: number,
  spanMs: number,
  accepted: Accepted[],
): Promise<void> {
  const { random } = user;
  let left = spanMs;
  for (let index = 0; index < count; index++) {
    const kind = index === 0 ? 1 : random();
    const pause =
      kind < 0.35
        ? random() * 400
        : kind < 0.7
          ? 2000 + random() * 5000
          : random() * Math.min(left, (4 * left) / (count - index));
    left = Math.max(0, left - pause);
    await sleep(pause);
    accepted.push(await post(gateways, user, index));
  }
}
