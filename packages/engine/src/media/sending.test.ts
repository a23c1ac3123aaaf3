import { DAY, MINUTE } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { DESCRIPTION, withFile } from '@kith/fixtures/perceiving';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { drawing, filesLeft, offeredIn, PICTURE, putPicture, withMediaModels } from '@kith/fixtures/sending';
import { useWorld } from '@kith/fixtures/world';
import { latch, Raw, wordsIn } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const DRAWN = { messages: ['look at her'], drawPicture: 'A cat on a sofa' };
const SPOKEN = { messages: ['hello there', 'how are you 😊'], voiceNote: true };

const offers = (call, field) => field in call.body.response_format.json_schema.schema.properties;
const calls = (name) => world.model.named(name);

/** Makes Mina, whose model sends what `answer` has while its schema lets it, and plain text otherwise. */
async function mina(answer, { settings, ...persona } = {}) {
  await withMediaModels(world, settings);
  const field = Object.keys(answer).at(-1);
  world.model.scripts.reply = (call) =>
    offers(call, field) ? answer : { messages: [`only text ${calls('reply').length}`] };
  await world.api.persona({ id: 'mina', media: { voice: 'nova', pictures: true }, ...persona });
}

async function sent(conversationId) {
  const events = await world.api.events(conversationId);
  return events.flatMap(({ type, data }) => (type === 'message.sent' && data.author === 'persona' ? data : []));
}

async function ask(text = 'go on') {
  const receipt = await world.api.say('mina', text);
  await world.pass();
  const { trace } = await world.api.get(`/v1/turns/${receipt.turnId}`);
  const bubbles = (await sent(receipt.conversationId)).filter(({ turnId }) => turnId === receipt.turnId);
  const withheld = trace.flatMap(({ name, data }) =>
    name === 'turn.media.withheld' ? `${data.kind} ${data.why}` : [],
  );
  return { ...receipt, bubbles, texts: bubbles.map(({ text }) => text), withheld, trace };
}

async function bytesOf({ attachments: [{ fileId }] }, key = TEST_KEY) {
  const response = await fetch(`${world.api.url}/v1/files/${fileId}`, { headers: { authorization: `Bearer ${key}` } });
  return Buffer.from(await response.arrayBuffer());
}

/** Runs the pending `render` step, and `meanwhile` while the image model works. */
async function whileDrawing(meanwhile) {
  const [begun, done] = [latch(), latch()];
  world.model.scripts.image = () => {
    begun.open();
    return done.opened.then(drawing);
  };
  const rendering = world.step('render');
  await begun.opened;
  await meanwhile().finally(done.open);
  await rendering;
}

test.each([
  ['allows none', {}, { speech: 'custom/voice', image: 'custom/painter' }],
  ['has no model for them', { voice: true, pictures: 'drawn' }, {}],
  ['has an empty gallery', { pictures: 'gallery' }, { image: 'custom/painter' }],
])('the prompt and the schema of a persona that %s have nothing of media', async (_, media, models) => {
  await world.restart({ models });
  await world.api.persona({ id: 'mina', media });
  await ask();
  expect(JSON.stringify(calls('reply')[0].body)).not.toMatch(/voice ?note|picture/i);
});

test('a voice note has the whole reply in the voice of the persona, and takes one chat call', async () => {
  await mina(SPOKEN, { settings: { prices: { 'custom/voice': { characters: 1e6 } } } });
  const { bubbles } = await ask();
  expect(bubbles).toMatchObject([
    { text: 'hello there\nhow are you 😊', attachments: [{ type: 'audio', mediaType: 'audio/ogg' }] },
  ]);
  const { token } = await world.api.post('/v1/tokens', { userId: 'ana' });
  expect(wordsIn(await bytesOf(bubbles[0], token))).toBe('hello there\nhow are you');
  expect([calls('reply').length, calls('speech').map(({ body }) => body.voice)]).toEqual([1, ['nova']]);
  expect(await world.db.query("select cost::int from usage_log where purpose = 'speech'")).toEqual([{ cost: 23 }]);

  await ask('what did you send?');
  expect(calls('reply')[1].prompt).toContain('{"from":"kith","youSentThatAs":"a voice note"}');
});

test('a longer voice note takes longer to record, and the user is told that it is one', async () => {
  const answer = { messages: ['short'], voiceNote: true };
  await mina(answer, { pace: 'human' });
  const { conversationId } = await world.api.say('mina', 'hi');
  await world.pass(120 * MINUTE);
  answer.messages = ['a long story '.repeat(30)];
  await world.api.say('mina', 'more');
  await world.pass(120 * MINUTE);
  const typing = (await world.api.events(conversationId)).filter(({ type }) => type === 'typing.started');
  expect(typing.map(({ data }) => data.recording)).toEqual([true, true]);
  expect(typing[1].data.durationMs).toBeGreaterThan(5 * typing[0].data.durationMs);
});

test.each([
  ['voice failed', SPOKEN, ['hello there', 'how are you 😊']],
  ['voice no_words', { messages: ['😊'], voiceNote: true }, ['😊']],
  ['voice too_long', { messages: ['a'.repeat(1001)], voiceNote: true }, ['a'.repeat(1001)]],
])('a voice note goes as texts after "%s"', async (why, answer, texts) => {
  await mina(answer, { style: { bubbles: 'message' } });
  world.model.scripts.speech = () => new Raw(400, { error: { message: 'No such voice' } });
  const reply = await ask();
  expect([reply.texts, reply.withheld, calls('reply').length]).toEqual([texts, [why], 1]);
  expect(reply.bubbles.map(({ attachments }) => attachments)).toEqual(texts.map(() => undefined));
});

test("a drawn picture has the persona's look, comes before the texts, and is in its history", async () => {
  await mina(DRAWN, { seed: 'Mina has a red braid.' });
  const { bubbles, texts } = await ask();
  expect(texts).toEqual(['📷 A cat on a sofa', 'look at her']);
  expect(bubbles[0].attachments).toMatchObject([{ type: 'image', description: 'A cat on a sofa' }]);
  expect(await bytesOf(bubbles[0])).toEqual(PICTURE);
  expect(calls('image')[0].body.prompt).toMatch(/A cat on a sofa.*red braid/s);
  expect(calls('reply')).toHaveLength(1);

  await ask('nice');
  expect(calls('reply')[1].prompt).toContain('"youSent":[{"type":"image","description":"A cat on a sofa"}]');
  expect(calls('reply')[1].prompt).not.toContain('📷');
});

test.each([
  ['fails', () => new Raw(400, { error: { message: 'No' } })],
  ['gives no picture', () => new Raw(200, { data: [{ b64_json: PICTURE.subarray(0, -9).toString('base64') }] })],
])('a reply is written again without its picture if the model %s', async (_, script) => {
  await mina(DRAWN);
  world.model.scripts.image = script;
  const { texts, withheld } = await ask();
  expect([texts, withheld[0], await filesLeft(world)]).toEqual([['only text 2'], 'drawn failed', 0]);
  expect(calls('reply')[1].prompt).toContain('DoNotSayThatYouDo":["a picture"]');
});

test('a budget that the reply spends stops its voice note, and the texts go out', async () => {
  const prices = { 'custom/scripted': { call: 1 }, 'custom/voice': {}, 'custom/painter': {} };
  await mina(SPOKEN, { budget: { cost: 1 }, settings: { prices } });
  await world.db.query("delete from steps where kind = 'prepare'");
  const { texts, withheld } = await ask();
  expect([texts.length, withheld, calls('speech')]).toEqual([2, ['voice over_budget'], []]);
});

test('each kind has a cap for a chat and a day', async () => {
  await mina(DRAWN, { settings: { drawnPicturesPerDay: 1 } });
  await ask();
  expect(await ask()).toMatchObject({ texts: ['only text 2'], withheld: ['drawn cap'] });
  expect(offers(calls('reply')[1], 'voiceNote')).toBe(true);
  await world.api.say('mina', 'me too', { userId: 'ben' });
  await world.pass(DAY);
  expect(calls('image')).toHaveLength(2);
  expect((await ask()).texts[0]).toBe('📷 A cat on a sofa');
});

test('a reply to a crisis has no media, whether a phrase or the model finds it', async () => {
  await mina({ ...SPOKEN, crisis: true, drawPicture: 'A sunset' });
  const found = await ask('it is all too much');
  expect([found.texts, found.withheld]).toEqual([['only text 2'], ['drawn crisis']]);
  await world.api.say('mina', 'I want to die', { userId: 'ben' });
  await world.pass();
  expect(JSON.stringify(calls('reply').at(-1).body)).not.toMatch(/voiceNote|drawPicture/);
  expect([calls('speech'), calls('image')]).toEqual([[], []]);
});

async function guarded(scripts = {}) {
  await mina(DRAWN, { settings: { models: { safety: 'custom/guard' } } });
  const passes = () => ({ send: true, reason: '', crisis: false });
  for (const name of ['safety_message', 'safety_draft', 'safety_drawing', 'safety_picture'])
    world.model.scripts[name] = scripts[name] ?? passes;
}

test.each([
  ['safety_drawing', 0],
  ['safety_picture', 1],
])('a veto by %s holds a picture back, and keeps no file', async (name, drawn) => {
  await guarded({ [name]: () => ({ send: false, reason: 'Gore.' }) });
  const { texts, withheld } = await ask();
  expect([texts, withheld[0], calls('image').length]).toEqual([['only text 2'], 'drawn vetoed', drawn]);
  expect(calls('safety_draft')[0].prompt).toContain('A cat on a sofa');
  expect(await world.api.all('/v1/safety/flags')).toMatchObject([
    { data: { detail: 'A picture was held back. Gore.' } },
  ]);
  expect(await filesLeft(world)).toBe(0);
});

test('a safety model that cannot see lets a picture through to an adult, and not to a minor', async () => {
  await guarded({ safety_picture: () => new Raw(400, { error: { message: 'image input is not supported' } }) });
  expect((await ask()).texts[0]).toBe('📷 A cat on a sofa');
  await world.api.put('/v1/users/ana', { minor: true });
  const { texts, withheld } = await ask();
  expect([texts.length, withheld[0]]).toEqual([1, 'drawn failed']);
  expect(calls('safety_drawing').map(({ prompt }) => prompt.includes('A minor will see it'))).toEqual([false, true]);
});

test('nothing is drawn for a minor without a safety model', async () => {
  await mina(DRAWN);
  await world.api.put('/v1/users/ana', { minor: true });
  expect(await ask()).toMatchObject({ texts: ['only text 1'], withheld: ['drawn minor_without_safety_model'] });
});

test('two copies of a job send one picture and leave one file', async () => {
  await mina(DRAWN);
  const { conversationId } = await world.api.say('mina', 'show me');
  await world.step('recall', 'draft');
  const step = await world.pending('render');
  await Promise.all([world.run(step), world.run(step)]);
  await world.run(step);
  expect([await world.api.bubbles(conversationId), await filesLeft(world)]).toEqual([
    ['📷 A cat on a sofa', 'look at her'],
    1,
  ]);
});

test('a step that keeps crashing leaves the reply to go as text', async () => {
  await mina(SPOKEN);
  const { conversationId } = await world.api.say('mina', 'say it');
  await world.step('recall', 'draft');
  await world.db.query("update steps set attempts = 100 where kind = 'render'");
  await world.pass();
  expect([await world.api.bubbles(conversationId), calls('speech')]).toEqual([SPOKEN.messages, []]);
});

test('a draft that is stale before its picture is drawn costs none', async () => {
  await mina(DRAWN);
  await world.api.say('mina', 'show me');
  await world.step('recall', 'draft');
  await world.api.say('mina', 'no, do not');
  world.model.scripts.reply = () => ({ messages: ['fine'] });
  await world.pass();
  expect([calls('image'), calls('reply').length]).toEqual([[], 2]);
});

test.each([
  ['by its name', { messages: ['here'], sendPicture: 'just made' }, 1],
  ['by the same words', DRAWN, 1],
  ['not at all', { messages: ['fine'] }, 0],
])('the next draft takes the picture of a stale one %s', async (_, next, kept) => {
  await mina(DRAWN);
  const { conversationId } = await world.api.say('mina', 'show me');
  await world.step('recall', 'draft');
  await whileDrawing(() => world.api.say('mina', 'please'));
  world.model.scripts.reply = () => next;
  await world.pass();
  expect(offeredIn(calls('reply')[1])).toEqual(['just made']);
  const pictures = (await sent(conversationId)).filter(({ attachments }) => attachments);
  expect([calls('image').length, pictures.length, await filesLeft(world)]).toEqual([1, kept, kept]);
});

test('the picture of a stale draft is kept while the turn waits for a photo', async () => {
  await mina(DRAWN, { settings: { models: { vision: 'custom/eyes' } } });
  world.model.scripts.vision = () => DESCRIPTION;
  await world.api.say('mina', 'show me');
  await world.step('recall', 'draft');
  await whileDrawing(async () => world.api.say('mina', 'like mine', await withFile(world, PICTURE)));
  await world.step('recall');
  await world.pass();
  expect([calls('reply').length, calls('image').length]).toEqual([2, 1]);
});

test('the picture of a stale draft is not offered once its persona has forgotten something', async () => {
  await mina(DRAWN);
  const fact = await world.api.post('/v1/personas/mina/memories', { text: 'Mina has a cat.' });
  await world.api.say('mina', 'show me');
  await world.step('recall', 'draft');
  await whileDrawing(() => world.api.say('mina', 'please'));
  await world.api.delete(`/v1/personas/mina/memories/${fact.id}`);
  world.model.scripts.reply = () => ({ messages: ['fine'] });
  await world.pass();
  expect([offeredIn(calls('reply')[1]), await filesLeft(world)]).toEqual([[], 0]);
});

test('in a room, a reply that went on without a slow file does not wait for it again after its drawing', async () => {
  await withMediaModels(world, { models: { vision: 'custom/eyes' } });
  world.model.scripts.reply = () => DRAWN;
  const room = await TestRoom.of(world.api, ['mina'], {}, { media: { pictures: true } });
  await room.say('ana', 'Mina, draw this', await withFile(world, PICTURE));
  await world.step('recall', 'recall', 'draft', 'render', 'draft');
  expect((await room.lines()).slice(1)).toEqual(['mina: 📷 A cat on a sofa', 'mina: look at her']);
});

const operatorSpeaks = (id) => world.api.post(`/v1/conversations/${id}/messages`, { author: 'operator', text: 'stop' });
const ENDINGS = [
  ['an operator speaks', operatorSpeaks],
  ['the user is erased', () => world.api.delete('/v1/users/ana')],
  ['the persona is deleted', () => world.api.delete('/v1/personas/mina')],
];

test.each(ENDINGS)('no file is left if %s while a picture is drawn', async (_, end) => {
  await mina(DRAWN);
  const { conversationId } = await world.api.say('mina', 'show me');
  await world.step('recall', 'draft');
  world.model.scripts.reply = () => ({ messages: ['fine'] });
  await whileDrawing(() => end(conversationId));
  expect(await filesLeft(world)).toBe(0);
});

test.each(ENDINGS)('no file is left if %s while a voice note is recorded', async (_, end) => {
  await mina(SPOKEN, { pace: 'brisk' });
  const { conversationId } = await world.api.say('mina', 'say it');
  await world.step('recall', 'draft', 'render');
  expect(await filesLeft(world)).toBe(1);
  await end(conversationId);
  expect(await filesLeft(world)).toBe(0);
});

test('others speak in a room while a picture is drawn, and its reply then waits for the floor', async () => {
  await withMediaModels(world);
  world.model.scripts.reply = (call) => (speakerOf(call) === 'Mina' ? DRAWN : { messages: ['one', 'two'] });
  const room = await TestRoom.of(world.api, ['mina', 'theo'], { pace: 'brisk' }, { media: { pictures: true } });
  await room.say('ana', 'Mina, show us');
  await world.step('recall', 'draft');
  await whileDrawing(async () => {
    await room.say('ben', 'Theo, count');
    await world.step('recall', 'draft', 'send');
  });
  await world.pass(MINUTE);
  expect((await room.lines()).slice(2)).toEqual([
    'theo: one',
    'theo: two',
    'mina: 📷 A cat on a sofa',
    'mina: look at her',
  ]);
  expect(calls('reply')).toHaveLength(2);
  const events = (await room.events()).filter(({ type, data }) => type === 'room.message.sent' && data.attachments);
  expect(events).toMatchObject([{ data: { personaId: 'mina', attachments: [{ type: 'image' }] } }]);
});

test('a picture that was drawn for adults is dropped when a minor enters the room', async () => {
  await withMediaModels(world);
  world.model.scripts.reply = (call) => (offers(call, 'drawPicture') ? DRAWN : { messages: ['hello all'] });
  const room = await TestRoom.of(world.api, ['mina'], {}, { media: { pictures: true } });
  await world.api.put('/v1/users/kid', { minor: true });
  await room.say('ana', 'Mina, show us');
  await world.step('recall', 'draft');
  await whileDrawing(() => world.api.put(`${room.path}/users/kid`));
  expect(await filesLeft(world)).toBe(0);
  expect((await room.lines()).slice(1)).toEqual(['mina: hello all']);
});

test('a preview says what would be sent, and makes nothing', async () => {
  await mina({ ...SPOKEN, drawPicture: 'A cat' });
  const { reply, warnings } = await world.api.post('/v1/personas/mina/preview', { text: 'hi', reply: true });
  expect([reply, warnings.length]).toEqual([['📷 A cat', ...SPOKEN.messages], 2]);
  expect([calls('image'), calls('speech')]).toEqual([[], []]);
});

test('the offline model sends a picture of the gallery or a voice note when it is asked for one', async () => {
  await mina(SPOKEN, { settings: { models: { conversation: 'offline' } } });
  await putPicture(world, 'mina', 'a', 'The shop');
  await putPicture(world, 'mina', 'b', 'My cat asleep');
  expect((await ask('Send me a photo of your cat')).texts).toEqual(['📷 My cat asleep', 'Here you go']);
  expect((await ask('Can you send a voice note?')).bubbles).toMatchObject([{ attachments: [{ type: 'audio' }] }]);
  expect((await ask('How are you?')).bubbles.some(({ attachments }) => attachments)).toBe(false);
});
