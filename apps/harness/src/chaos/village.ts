// A village is four personas, their users and two rooms. A run is many villages, and each is checked by itself.
import type { Random } from '@kith/contracts';
import { seededRandom } from '@kith/testkit';
import type { Client } from './client.ts';
import { type Chat, castOf, NAMES, personasOf } from './names.ts';
import { User } from './user.ts';

/** A refund expires soon, so that decisions race with the expiry. */
export const ACTIONS = {
  look: { approval: 'none' },
  book: { approval: 'user' },
  refund: { approval: 'operator', expirySeconds: 6 },
};

const PACES = ['instant', 'brisk', 'brisk', 'brisk'];
const RESPONDS = ['natural', 'mentioned', 'all'];

/** Each of the ten users writes to two personas, and each of the two rooms has three of them. */
const [USERS, ROOMS, ROOM_USERS] = [10, 2, 3];
export const CHATTERS = 2 * USERS + ROOMS * ROOM_USERS;

/** A 409 says that an earlier try of the request has made the thing. */
const MADE = [201, 409];

async function openPersona(client: Client, id: string, at: number, actionUrl: string): Promise<void> {
  const character = { displayName: NAMES[at], seed: `A florist with the badge ${id}.`, routine: [] };
  const settings = { pace: PACES[at], disclosure: 'message', media: { voice: true, pictures: 'drawn' } };
  await client.ask(MADE, 'POST', '/v1/personas', { id, ...character, ...settings });
  const parameters = { type: 'object', properties: { for: { type: 'string' } }, required: ['for'] };
  for (const [name, own] of Object.entries(ACTIONS)) {
    const action = { description: `Does a ${name}.`, parameters, url: actionUrl, timeoutSeconds: 5, ...own };
    await client.ask([200], 'PUT', `/v1/personas/${id}/actions/${name}`, action);
  }
}

/** Makes a village's personas and rooms, and gives a user for each place in a chat. The rooms share one user. */
export async function openVillage(client: Client, index: number, actionUrl: string, random: Random): Promise<User[]> {
  const village = `v${index}`;
  const personas = personasOf(village);
  await Promise.all(personas.map((id, at) => openPersona(client, id, at, actionUrl)));
  const chats: (Chat & { userId: string })[] = [];
  for (let at = 0; at < USERS; at++)
    for (const next of [0, 1])
      chats.push({ personaId: personas[(at + next) % NAMES.length], userId: `${village}u${at}` });
  for (let room = 0; room < ROOMS; room++) {
    const id = `${village}r${room}`;
    const respond = RESPONDS[(ROOMS * index + room) % RESPONDS.length];
    await client.ask(MADE, 'POST', '/v1/rooms', { id, name: id, personaIds: castOf(id), respond });
    for (let at = 0; at < ROOM_USERS; at++) chats.push({ roomId: id, userId: `${village}u${2 * room + at}` });
  }
  return chats.map((chat) => new User(client, chat, seededRandom(Math.floor(random() * 2 ** 31))));
}
