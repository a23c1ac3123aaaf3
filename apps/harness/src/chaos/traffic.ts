import { setTimeout as sleep } from 'node:timers/promises';
import type { Random, Receipt } from '@kith/contracts';
import type { Api } from '@kith/fixtures/api';
import { type Accepted, markOf } from './evidence.ts';

export interface User {
  personaId: string;
  userId: string;
  random: Random;
}

const GIVE_UP_AFTER_MS = 120_000;

/** Posts as a careful client does: the same `clientId` again, to any gateway, until one says 202. */
async function post(gateways: Api[], { personaId, userId, random }: User, index: number): Promise<Accepted> {
  const text = `message ${index} ${markOf(userId)}`;
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  for (let attempt = Math.floor(random() * gateways.length); Date.now() < deadline; attempt++) {
    const gateway = gateways[attempt % gateways.length] as Api;
    const answer = await gateway
      .raw<Receipt>('POST', '/v1/messages', { personaId, userId, text, clientId: `c${index}` })
      .catch(() => null);
    if (answer?.status === 202) return { id: answer.body.id, conversationId: answer.body.conversationId, userId, text };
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
