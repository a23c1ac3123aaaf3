import { MINUTE } from '@kith/contracts';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';
import { check } from './checker.ts';
import { markOf } from './evidence.ts';
import { acceptedOf } from './traffic.ts';
import { Witness } from './witness.ts';

const world = useWorld();

async function cleanRun() {
  const witness = new Witness(world.model, world.receiver, () => 0.9, 0);
  await world.api.subscribe(world.receiver);
  const personaId = await world.api.persona();
  for (const [index, userId] of ['u1', 'u2', 'u1', 'u2'].entries()) {
    const text = `message ${index} ${markOf(userId)}`;
    witness.accepted.push(acceptedOf(await world.api.say(personaId, text, { userId }), userId, text));
    await world.pass(MINUTE);
  }
  const room = await TestRoom.of(world.api, ['theo', 'ida'], { id: 'r1' });
  const text = `Theo, Ida ${markOf('u1', 'r1')}`;
  witness.accepted.push(acceptedOf(await room.say('u1', text), 'u1', text));
  await world.pass(MINUTE);
  await revise(witness, personaId);
  return witness.evidence(world.api);
}

/** Edits an answered message, regenerates its reply, and deletes an answered and an unanswered one. */
async function revise({ accepted, regenerated }, personaId) {
  const { api } = world;
  const text = `message ${markOf('u3')}`;
  const post = () => api.say(personaId, text, { userId: 'u3' });
  const [answered, edited] = [await post(), await post()];
  await world.pass(MINUTE);
  await api.patch(`/v1/messages/${edited.id}`, { text: `${text} edited` });
  regenerated.push({ oldTurnId: edited.turnId, ...(await api.post(`/v1/turns/${edited.turnId}/regenerate`)) });
  await world.pass(MINUTE);
  const unanswered = await post();
  for (const { id } of [answered, unanswered]) await api.delete(`/v1/messages/${id}`);
  await world.pass(MINUTE);
  accepted.push(
    { ...acceptedOf(answered, 'u3', text), isDeleted: true },
    { ...acceptedOf(edited, 'u3', text), editedTo: `${text} edited` },
    { ...acceptedOf(unanswered, 'u3', text), isDeleted: true },
  );
}

const first = (events, wanted) => events.find(({ type }) => type === wanted);
const everywhere = (change) => (evidence) => [evidence.log, evidence.delivered].map(change);
const again = (type) =>
  everywhere((events) =>
    events.push({ ...first(events, type), id: 'evt_again', data: { ...first(events, type).data, seq: 999 } }),
  );

const editedIn = ({ accepted }) => accepted.find(({ editedTo }) => editedTo);
const storedIn = ({ messages }) => [...messages.values()].flat();

const PLANTED = {
  'a deleted message is never settled': [
    'settledOnce',
    everywhere((events) => events.findLast(({ type }) => type === 'turn.completed').data.messageIds.pop()),
  ],
  'a regeneration settles its message again': [
    'settledOnce',
    (evidence) =>
      evidence.delivered
        .find(({ type, data }) => type === 'turn.completed' && data.turnId === evidence.regenerated[0].turnId)
        .data.messageIds.push(editedIn(evidence).id),
  ],
  'a retried edit is told twice': ['changedOnce', again('message.edited')],
  'a retried deletion is told twice': ['changedOnce', again('message.deleted')],
  'an edit is lost': [
    'changedOnce',
    (evidence) =>
      Object.assign(
        storedIn(evidence).find(({ editedAt }) => editedAt),
        { text: editedIn(evidence).text },
      ),
  ],
  'a deleted message comes back': [
    'changedOnce',
    ({ accepted, messages }) => messages.get(accepted.at(-1).chatId).push({ ...accepted.at(-1), author: 'user' }),
  ],
  'the log keeps a deleted text': [
    'changedOnce',
    ({ log, delivered }) => log.push(delivered.find(({ id }) => !log.some((event) => event.id === id))),
  ],
  'a regenerated reply keeps a bubble': [
    'regeneratedOnce',
    (evidence) =>
      Object.assign(
        storedIn(evidence).find(({ author }) => author === 'persona'),
        { turnId: evidence.regenerated[0].oldTurnId },
      ),
  ],
  'a retried regeneration makes a second turn': [
    'regeneratedOnce',
    ({ regenerated }) => regenerated.push({ ...regenerated[0], turnId: 'turn_other' }),
  ],
  'a message is never settled': [
    'settledOnce',
    everywhere((events) => first(events, 'turn.completed').data.messageIds.pop()),
  ],
  'a message is settled twice': ['settledOnce', again('turn.completed')],
  'a repeated post is stored twice': [
    'settledOnce',
    ({ messages }) => [...messages.values()][0].push({ ...[...messages.values()][0][0], id: 'msg_copy' }),
  ],
  'a bubble comes under a second id': ['saidOnce', again('message.sent')],
  'a turn sends from two drafts': [
    'saidOnce',
    everywhere((events) =>
      Object.assign(events.findLast(({ type }) => type === 'message.sent').data, { text: 'call 99 bubble 0 ~u2~' }),
    ),
  ],
  'a sent bubble is not in the history': ['saidOnce', ({ messages }) => [...messages.values()][0].pop()],
  'two events swap on the way': ['inOrder', ({ delivered }) => delivered.push(...delivered.splice(-2).reverse())],
  'two events swap in the log': ['inOrder', ({ log }) => log.push(...log.splice(-2).reverse())],
  'two posts swap': ['inOrder', ({ accepted }) => accepted.reverse()],
  'an event is never delivered': [
    'logEqualsDelivered',
    ({ delivered }) => delivered.splice(delivered.indexOf(first(delivered, 'message.read')), 1),
  ],
  'a delivered event is not in the log': [
    'logEqualsDelivered',
    ({ log }) => log.splice(log.indexOf(first(log, 'message.read')), 1),
  ],
  'a delivered event differs from the log': [
    'logEqualsDelivered',
    ({ delivered }) => Object.assign(delivered[0], { timestamp: 'never' }),
  ],
  "a bubble knows another user's text": [
    'nothingCrossed',
    everywhere((events) => Object.assign(first(events, 'message.sent').data, { text: 'call 1 bubble 0 ~u1~ ~u2~' })),
  ],
  'one of two personas never answers a line': [
    'settledOnce',
    everywhere((events) => first(events, 'room.turn.completed').data.messageIds.pop()),
  ],
  'a persona answers a line twice': ['settledOnce', again('room.turn.completed')],
  "a room's bubble comes under a second id": ['saidOnce', again('room.message.sent')],
  'two personas speak over each other': [
    'oneAtATime',
    ({ log }) => log.push(...log.splice(log.indexOf(first(log, 'room.message.sent')), 1)),
  ],
  'a room knows what its user wrote in a direct chat': [
    'nothingCrossed',
    everywhere((events) =>
      Object.assign(first(events, 'room.message.sent').data, { text: 'call 5 bubble 0 ~r1_u1~ ~u1~' }),
    ),
  ],
  'a direct chat knows what another user wrote in a room': [
    'nothingCrossed',
    everywhere((events) => Object.assign(first(events, 'message.sent').data, { text: 'call 1 bubble 0 ~u1~ ~r1_u2~' })),
  ],
  "a room's bubble has a direct chat's type": [
    'roomsStayApart',
    everywhere((events) => Object.assign(first(events, 'room.message.sent'), { type: 'message.sent' })),
  ],
};

test('the checker passes a clean run, and catches each planted fault', async () => {
  const clean = await cleanRun();
  expect(check(clean)).toEqual({});
  for (const [fault, [name, plant]] of Object.entries(PLANTED)) {
    const evidence = structuredClone(clean);
    plant(evidence);
    expect(Object.keys(check(evidence)), fault).toContain(name);
  }
});
