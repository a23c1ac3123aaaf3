import { HOUR } from '@kith/contracts';
import { Stage, say, use } from '@kith/fixtures/acting';
import { dataOf, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const REACTS = { media: { reactions: true } };
const only = (reaction) => ({ ...say('[silence]'), reaction });

const reacting = (settings = {}, action = null) => new Stage(world).set(action, { ...REACTS, ...settings });

/** Lists what the persona did, as its events tell it. */
async function deeds({ conversationId }) {
  return (await world.api.events(conversationId)).flatMap(({ type, data }) => {
    if (type === 'message.reacted') return data.emoji;
    if (type === 'message.sent') return data.kind ?? data.text;
    return type === 'turn.completed' ? data.outcome : [];
  });
}

test('a persona answers with only a heart: after a pause, with no typing, in one call, and it remembers', async () => {
  const { api } = world;
  const stage = await reacting({ pace: 'brisk' });
  await stage.post('so');
  await stage.post('thanks', only('❤'));
  await world.step('recall', 'draft');
  const path = `/v1/conversations/${stage.conversationId}`;
  expect((await world.pending('send')).dueAt).toBeGreaterThan(world.clock.now());
  expect(await api.get(path)).toMatchObject({ turn: { typing: false }, lastMessage: { reactions: [] } });
  await world.pass(HOUR);

  const [so, thanks] = await api.all(`${path}/messages`);
  expect([so.reactions, thanks.reactions]).toEqual([[], [{ emoji: '❤️', author: 'persona', personaId: 'mina' }]]);
  expect((await api.events(stage.conversationId)).slice(3)).toMatchObject([
    { type: 'message.reacted', data: { messageId: thanks.id, author: 'persona', emoji: '❤️', turnId: thanks.turnId } },
    { type: 'turn.completed', data: { outcome: 'silent', messageIds: [so.id, thanks.id] } },
  ]);
  expect(world.model.named('reply')).toHaveLength(1);
  await stage.post('bye');
  await world.pass(HOUR);
  expect(stage.prompt).toContain('{"emoji":"❤️","by":["you"],"on":{"from":"user","text":"thanks"}}');
});

test('a reaction goes out with the first bubble', async () => {
  const stage = await reacting();
  await stage.chat('a joke', { ...say('ha', 'good one'), reaction: '😂' });
  await stage.chat('thanks', { reaction: '👍' });
  expect(await deeds(stage)).toEqual(['😂', 'ha', 'good one', 'replied', '👍', 'silent']);
});

test('a persona without the setting has no such field, and makes no reaction', async () => {
  const stage = await new Stage(world).set(null);
  await stage.chat('a joke', { ...say('ha'), reaction: '😂' });
  expect(JSON.stringify(world.model.named('reply')[0].body)).not.toMatch(/"reaction|emoji/);
  expect(await deeds(stage)).toEqual(['ha', 'replied']);
});

test.each([only('❤️'), { ...say('ha'), reaction: '❤️' }])('a dropped draft leaves no reaction: %j', async (draft) => {
  const stage = await reacting({ pace: 'brisk' });
  await stage.post('thanks', draft);
  await world.step('recall', 'draft');
  await stage.post('and when do you open?', say('at nine'));
  await world.pass(HOUR);
  expect(await deeds(stage)).toEqual(['at nine', 'replied']);
});

test.each(['heart', '❤️❤️', { emoji: '❤️' }, 5])('%j is dropped, and never in place of an answer', async (reaction) => {
  const stage = await reacting();
  await stage.chat('open today?', { ...say('yes'), reaction });
  const turnId = await stage.chat('until when?', only(reaction), say('six'));
  expect(await deeds(stage)).toEqual(['yes', 'replied', 'six', 'replied']);
  expect(stage.prompt).not.toContain('"reaction"');
  expect((await world.api.get(`/v1/turns/${turnId}`)).trace.map(({ name }) => name)).toContain('turn.reaction.dropped');
});

test('a crisis gets words and no reaction, whether a phrase or the model finds it', async () => {
  const stage = await reacting();
  await stage.chat('it is all so heavy', { ...only('❤️'), crisis: true }, say('I am here'));
  expect(await deeds(stage)).toEqual(['crisis', 'I am here', 'replied']);
  await stage.chat('I want to die', { ...say('stay with me'), reaction: '😢' });
  expect(stage.prompt).not.toContain('"reaction"');
  expect((await deeds(stage)).slice(-2)).toEqual(['stay with me', 'replied']);
  expect(await deeds(stage)).not.toContain('😢');
});

test('a report that is owed goes out beside the reaction', async () => {
  const stage = await reacting({}, {});
  await stage.chat('book for two', use('book', { people: 2 }), only('👍'));
  expect(await deeds(stage)).toEqual(['👍', 'Done.', 'replied']);
});

test('the safety model sees a reaction, and may hold it back', async () => {
  await world.restart({ models: { safety: 'custom/guard' } });
  const stage = await reacting();
  world.model.scripts.safety_draft = ({ prompt }) => ({ send: !prompt.includes('🖕'), reason: 'rude' });
  world.model.scripts.safety_message = () => ({ crisis: false });
  await stage.chat('hello', only('🖕'), say('hi'));
  expect(await deeds(stage)).toEqual(['hi', 'replied']);
});

test('the offline model hearts a thank-you, and still answers a question', async () => {
  await world.restart({ model: 'offline', modelUrl: undefined });
  const stage = await reacting();
  await stage.chat('Thank you so much, Mina!');
  await stage.post('what is your name?');
  await stage.chat('thanks');
  expect(await deeds(stage)).toEqual(['❤️', 'silent', '❤️', "I'm Mina", 'replied']);
  await stage.chat('thanks, but what is your name?');
  expect((await deeds(stage)).slice(-3)).toEqual(['replied', "I'm Mina", 'replied']);
});

test('in a room each persona may react, and that draws no answer', async () => {
  const room = await quietRoom(world, ['mina', 'otto'], { respond: 'all' }, REACTS);
  world.model.scripts.reply = () => only('🎉');
  await room.say('ana', 'I passed');
  await world.pass(HOUR);
  expect(await room.messages()).toMatchObject([{ reactionCounts: { '🎉': 2 } }]);
  expect((await dataOf(room, 'message.reacted')).map(({ personaId, userId }) => [personaId, userId]).sort()).toEqual([
    ['mina', undefined],
    ['otto', undefined],
  ]);
  expect(world.model.named('reply')).toHaveLength(2);
});
