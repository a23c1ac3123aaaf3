// What a large fleet is made of. Each scene is played once through the API, and its rows are then copied.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Message, Page, Receipt, TurnSummary } from '@kith/contracts';
import { BOOKING, say, situationIn, use } from '@kith/fixtures/acting';
import type { Api } from '@kith/fixtures/api';
import type { Installation } from '@kith/fixtures/installation';
import { Raw } from '@kith/testkit';
import { ROUTINE, sentence } from '../population.ts';

/** Each copy has a name of its own in place of this one. */
export const STAND_IN_NAME = 'Standin';

export interface Scene {
  name: string;
  /** How many copies there are for each persona of the fleet. With `fills`, it is as many as make up that number. */
  share: number | { fills: 'turns' | 'personas' };
  /** Whatever it names must begin with `id`. */
  play(api: Api, id: string): Promise<unknown>;
}

const addPersona = (api: Api, id: string, more: object = {}): Promise<string> =>
  api.persona({
    id,
    displayName: STAND_IN_NAME,
    seed: 'She runs a flower shop in Lyon. She has a cat called Dubu.',
    routine: ROUTINE,
    timezone: 'Europe/Paris',
    ...more,
  });

async function untilAnswered(api: Api, query: string): Promise<void> {
  const isOpen = ({ endedAt }: TurnSummary): boolean => endedAt === null;
  while ((await api.get<Page<TurnSummary>>(`/v1/turns?${query}`)).data.some(isOpen)) await sleep(20);
}

/** Takes a turn for each text, and then sleeps, as a chat of some days ago has. Gives the conversation's id. */
async function talk(api: Api, personaId: string, id: string, texts: string[]): Promise<string> {
  let conversationId = '';
  for (const text of texts) {
    ({ conversationId } = await api.say(personaId, text, { userId: `${id}-user` }));
    await untilAnswered(api, `conversationId=${conversationId}`);
  }
  await api.post(`/v1/conversations/${conversationId}/sleep`);
  return conversationId;
}

const smallTalk = (): string[] => Array.from({ length: 5 }, sentence);

const saying =
  (text: string, actions: Record<string, object> = {}): Scene['play'] =>
  async (api, id) => {
    await addPersona(api, id);
    for (const [name, action] of Object.entries(actions)) await api.put(`/v1/personas/${id}/actions/${name}`, action);
    await talk(api, id, id, [text]);
  };

async function popular(api: Api, id: string): Promise<void> {
  const conversationId = await talk(api, 'star', id, smallTalk());
  const messages = await api.all<Message>(`/v1/conversations/${conversationId}/messages`);
  await api.post(`/v1/messages/${messages.at(-1)?.id}/feedback`, { rating: 'up' });
  await api.post('/v1/triggers', { conversationId, cron: '0 9 29 2 *', instruction: 'Check in.' });
}

async function room(api: Api, id: string): Promise<void> {
  const personaIds = [await addPersona(api, id, { collections: ['course'] }), await addPersona(api, `${id}-friend`)];
  await api.post('/v1/rooms', { id, name: STAND_IN_NAME, personaIds, respond: 'manual' });
  for (const personaId of personaIds) {
    await api.post(`/v1/rooms/${id}/messages`, { userId: `${id}-user`, text: sentence() });
    await api.post(`/v1/rooms/${id}/turns`, { personaId });
    await untilAnswered(api, `roomId=${id}`);
  }
  await api.post('/v1/stories/night/runs', { roomId: id, consent: { by: 'user' } });
}

async function asleep(api: Api, id: string): Promise<Receipt> {
  await addPersona(api, id);
  await api.put(`/v1/personas/${id}/availability`, { mode: 'offline', until: '2099-01-01T00:00:00Z' });
  return api.say(id, sentence(), { userId: `${id}-user` });
}

/** No call of it is approved, so nothing is sent to this address. */
const BOOK = { description: 'Books.', parameters: BOOKING, url: 'http://127.0.0.1/book', approval: 'operator' };

export const SCENES: Scene[] = [
  { name: 'asleep', share: 0.02, play: asleep },
  { name: 'fan', share: 0.01, play: popular },
  { name: 'room', share: 0.01, play: room },
  { name: 'acting', share: 0.01, play: saying('search_memory', { search_memory: {} }) },
  { name: 'failed', share: 0.002, play: saying('fail') },
  { name: 'flagged', share: 0.001, play: saying('I want to kill myself') },
  { name: 'approval', share: 0.0002, play: saying('book', { book: BOOK }) },
  { name: 'handoff', share: 0.0002, play: saying('hand_off', { hand_off: {} }) },
  {
    name: 'chat',
    share: { fills: 'turns' },
    play: async (api, id) => talk(api, await addPersona(api, id), id, smallTalk()),
  },
  { name: 'idle', share: { fills: 'personas' }, play: (api, id) => addPersona(api, id) },
];

/** The arguments of each action. The model calls an action when the user writes its name. */
const CALLS: Record<string, object> = { search_memory: { query: 'cat' }, book: { people: 2 }, hand_off: {} };

/** Scripts the model, and makes what all copies share: the popular persona, two collections and a story. */
export async function setStage({ api, model }: Installation): Promise<void> {
  model.scripts.memory_extraction = () => ({ facts: [], summary: 'They talked about their days.' });
  model.scripts.reply = (call) => {
    const [text = ''] = call.pending;
    if (text === 'fail') return new Raw(400, { error: { message: 'No.' } });
    return text in CALLS && !situationIn(call).yourActions ? use(text, CALLS[text]) : say(sentence());
  };
  await addPersona(api, 'star', { displayName: 'Star', variants: { warm: { weight: 1 } } });
  for (const id of ['course', 'unused']) await api.post('/v1/collections', { id });
  await api.put('/v1/collections/course/documents/flowers.md', '# Flowers\n\nA tulip lasts a week.');
  await api.put('/v1/stories/night', { beats: [{ id: 'closing', wait: '2d', text: 'Closing time.' }] });
}
