import { NewMessage, STEP_KINDS } from '@kith/contracts';
import { acceptMessage, getTurn, ManualClock } from '@kith/engine';
import { dueSteps, eventsOfConversation, listConversations } from '@kith/store';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createMemoryStore, Persona } from './index.ts';
import { modelsOf } from './models.ts';
import { OPEN_STORES } from './open-stores.ts';
import { engineOn } from './opening.ts';

const NOON = '2020-03-01T12:00:00Z';
const hello = { datetime: NOON, messageHistory: [{ sender: 'user', time: NOON, content: 'hi' }] };

let memory;
let service;
beforeAll(async () => {
  memory = await createMemoryStore();
  service = { ...engineOn(OPEN_STORES.get(memory).db, modelsOf(), {}), clock: new ManualClock(Date.now()) };
});
afterAll(() => memory.close());

test("a service sees none of the library's steps or events, even in the middle of a turn", async () => {
  const seen = [];
  const conversation = {
    model: 'mine',
    async generateObject() {
      const [{ id }] = await listConversations(service.db, { userId: 'user' }, 0, 1);
      seen.push(await dueSteps(service.db, STEP_KINDS, Date.now(), 10), await eventsOfConversation(service.db, id));
      return { output: { messages: ['hey'] } };
    },
  };
  const reply = await new Persona('Mina', 'A florist.', { memory, models: { conversation } }).sendMessage(hello);
  expect(reply.messages).toMatchObject([{ text: 'hey' }]);
  expect(seen).toEqual([[], []]);
});

test("a service's conversation is refused, and its turn stays", async () => {
  const mina = new Persona('Mina', 'A florist.', { memory, routine: [] });
  const personaId = (await mina.ready()).id;
  await mina.sendMessage({ ...hello, userId: 'moved' });
  for (const userId of ['served', 'moved']) {
    const { value } = await acceptMessage(service, NewMessage.parse({ personaId, userId, text: 'anyone there?' }));
    await expect(mina.sendMessage({ ...hello, userId })).rejects.toThrow('through a Kith service');
    await expect(mina.sleepMemory({ ...hello, userId })).rejects.toThrow('through a Kith service');
    expect((await getTurn(service, value.turnId)).state).toBe('waiting');
  }
});
