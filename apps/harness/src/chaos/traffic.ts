import { setTimeout as sleep } from 'node:timers/promises';
import type { Message, Page, Random, Receipt, RoomReceipt } from '@kith/contracts';
import type { Answer, Api } from '@kith/fixtures/api';
import { type Accepted, type Evidence, markOf, NAMES, type Regenerated } from './evidence.ts';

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

interface Request {
  method: string;
  path: string;
  body?: object;
  /** Any other answer but a 503 is a fault. */
  expected: number[];
}

/** Asks as a careful client does: the same request again, to any gateway, until one answers. */
async function insist<T>(
  gateways: Api[],
  { random }: User,
  { method, path, body, expected }: Request,
): Promise<Answer<T>> {
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  for (let attempt = Math.floor(random() * gateways.length); Date.now() < deadline; attempt++) {
    const gateway = gateways[attempt % gateways.length] as Api;
    const answer = await gateway.raw<T>(method, path, body).catch(() => null);
    if (answer && expected.includes(answer.status)) return answer;
    // An edit has to wait once edits have restarted a room's reply too often.
    const mustWait = method === 'PATCH' && answer?.status === 429;
    if (answer && answer.status !== 503 && !mustWait)
      throw new Error(`${method} ${path} was answered with ${answer.status}: ${JSON.stringify(answer.body)}`);
    await sleep(500);
  }
  throw new Error(`No gateway took ${method} ${path} for two minutes.`);
}

async function post(gateways: Api[], user: User, index: number): Promise<Accepted> {
  const { path, body } = requestOf(user, index);
  const answer = await insist<Receipt | RoomReceipt>(gateways, user, { method: 'POST', path, body, expected: [202] });
  return acceptedOf(answer.body, user.userId, body.text);
}

/** Asks for the chat's newest reply again. A 409 says that the request came too late, which is no fault. */
async function regenerate(gateways: Api[], user: User, { id, chatId }: Accepted): Promise<Regenerated[]> {
  const list = `/v1/${'roomId' in user ? 'rooms' : 'conversations'}/${chatId}/messages?order=desc&limit=5`;
  const latest = await insist<Page<Message>>(gateways, user, { method: 'GET', path: list, expected: [200] });
  const oldTurnId = latest.body.data.find(({ author }) => author === 'persona')?.turnId;
  if (!oldTurnId) return [];
  const request = {
    method: 'POST',
    path: `/v1/turns/${oldTurnId}/regenerate`,
    body: { clientId: id },
    expected: [202, 409],
  };
  const { status, body } = await insist<{ turnId: string }>(gateways, user, request);
  return status === 202 ? [{ oldTurnId, turnId: body.turnId }] : [];
}

/** What the users did. */
type Deeds = Pick<Evidence, 'accepted' | 'regenerated'>;

/**
 * Now and then edits or deletes the last message, or regenerates a reply. A message is changed only once, since a request
 * that was given up may still land after a later one.
 */
async function revise(gateways: Api[], user: User, last: Accepted, { regenerated }: Deeds): Promise<void> {
  const [path, roll] = [`/v1/messages/${last.id}`, user.random()];
  if (roll < 0.08) {
    const text = `${last.text} edited`;
    await insist(gateways, user, { method: 'PATCH', path, body: { text }, expected: [200] });
    last.editedTo = text;
  } else if (roll < 0.16) {
    await insist(gateways, user, { method: 'DELETE', path, expected: [204] });
    last.isDeleted = true;
  } else if (roll < 0.28) regenerated.push(...(await regenerate(gateways, user, last)));
}

/** One user's messages over about `spanMs`: bursts, messages timed to land inside a reply, and lulls. */
export async function chat(gateways: Api[], user: User, count: number, spanMs: number, deeds: Deeds): Promise<void> {
  const { random } = user;
  let left = spanMs;
  let last: Accepted | undefined;
  for (let index = 0; index < count; index++) {
    const kind = index === 0 ? 1 : random();
    const pause =
      kind < 0.35
        ? random() * 400
        : kind < 0.7
          ? 2000 + random() * 5000
          : random() * Math.min(left, (4 * left) / (count - index));
    left = Math.max(0, left - pause);
    const before = random() * pause;
    await sleep(before);
    if (last) await revise(gateways, user, last, deeds);
    await sleep(pause - before);
    last = await post(gateways, user, index);
    deeds.accepted.push(last);
  }
}
