// What depends on time, on every chat platform. Kith's clock stands still here, so that a minute lasts as long as needed.
import { HOUR, MINUTE } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import { useChatPlatforms } from '@kith/fixtures/chat-platforms';
import { useWorld } from '@kith/fixtures/world';
import { Inbox } from '@kith/testkit';
import { afterEach, describe, expect, test } from 'vitest';
import { useSteadySlackSockets } from '../slack/sockets.fixture.ts';
import { useClockAhead, usePatientTimeouts } from '../time.fixture.ts';
import { buttonsGone, callOf, press } from './decisions.ts';
import { POLLING, Scene } from './scene.ts';

const world = useWorld();
useClockAhead(world);
usePatientTimeouts();
useSteadySlackSockets();

describe.each(useChatPlatforms().map((platform) => [platform.name, platform]))('%s', (_, platform) => {
  let scene;
  // The bridge stops before Kith does, since it waits to record its place.
  afterEach(() => scene.stop());

  async function setUp(settings, persona = {}) {
    await world.restart(settings);
    // In a minute's last second, a refusal asks for the shortest wait.
    world.clock.set(world.clock.now() + MINUTE - 500);
    scene = new Scene(platform, world, { id: await world.api.persona(persona) });
    const statuses = new Inbox();
    scene.onRequest = async ({ method, path }, pass) => {
      const response = await pass();
      if (method === 'POST' && path.endsWith('/messages')) statuses.add(response.status);
      return response;
    };
    const answered = (status, times) => statuses.until((all) => all.filter((each) => each === status).length >= times);
    await scene.start({ room: { respond: 'all' } });
    return answered;
  }

  test("a user's messages past the rate limit wait, and arrive in order in the next minute", async () => {
    const answered = await setUp({ userMessagesPerMinute: 2 });
    const texts = ['one', 'two', 'three', 'four'];
    const ids = texts.map((text) => scene.ask(scene.direct, text));
    await answered(429, 2);
    expect(await scene.heardIn(scene.direct)).toEqual(['one', 'two']);
    if (platform.name === 'telegram') expect(scene.bot.acknowledged.items).not.toContain(ids[2]);

    world.clock.set(world.clock.now() + MINUTE);
    await answered(202, 4);
    expect(await scene.heardIn(scene.direct)).toEqual(texts);
  });

  test.each(['direct', 'group'])(
    '120 messages of a user past the rate limit hold up no other, and are kept (%s)',
    async (where) => {
      const answered = await setUp({ userMessagesPerMinute: 1 });
      const { bot, ana, ben } = scene;
      const his = where === 'group' ? scene.group : bot.directChat(ben);
      const flood = Array.from({ length: 120 }, (_, at) => `flood ${at}`);
      for (const text of flood) scene.write(ana, scene[where], text);
      await answered(429, 1);
      scene.write(ben, his, 'just me');
      await answered(202, 2);
      await world.pass();
      await scene.sees(his, 'just me');
      expect(
        world.model
          .named('reply')
          .flatMap(({ pending }) => pending)
          .sort(),
      ).toEqual(['flood 0', 'just me']);

      // Whether the rest waited or became history, none is lost.
      world.engine.config.userMessagesPerMinute = 0;
      const hers = async () => (await scene.heardIn(scene[where])).filter((text) => text !== 'just me');
      await expect.poll(hers, POLLING).toEqual(flood);
    },
  );

  test("a message past a tier's limit is skipped and logged, and holds up nobody", async () => {
    const answered = await setUp({ tiers: { default: { messagesPerDay: 1 } } });
    const his = scene.bot.directChat(scene.ben);
    for (const text of ['one', 'two']) scene.ask(scene.direct, text);
    scene.ask(his, 'hello');
    await Promise.all([answered(202, 2), scene.logged.find((line) => line.includes('skipped'))]);
    expect([await scene.heardIn(scene.direct), await scene.heardIn(his)]).toEqual([['one'], ['hello']]);
  });

  if (platform.can.showTyping)
    test('typing shows before the bubble', async () => {
      const answered = await setUp({}, { pace: 'brisk' });
      const { bot, direct } = scene;
      scene.ask(direct, 'tell me about the tulips');
      await answered(202, 1);
      await world.step('recall', 'draft');
      expect([await bot.acts.find(Boolean), bot.shown.items]).toEqual([{ type: 'typing', place: direct }, []]);
      await world.pass(MINUTE);
      await scene.sees(direct, 'tell me about the tulips');
    });

  test('a confirmation that expires loses its buttons, and a late press runs nothing', async () => {
    const answered = await setUp({});
    const { api, ana, direct, host } = scene;
    const action = { description: 'Books a table.', url: world.receiver.url, approval: 'user', expirySeconds: 60 };
    await api.put(`/v1/personas/${host.id}/actions/book`, { ...action, parameters: { type: 'object' } });
    const answers = [use('book', {})];
    world.model.scripts.reply = () => answers.shift() ?? say('One moment.');
    scene.ask(direct, 'book us a table');
    await answered(202, 1);
    await world.pass();
    const prompt = await scene.seesPrompt(direct);

    await world.pass(HOUR);
    await buttonsGone(scene, prompt);
    await press(scene, ana, prompt, 0);
    await world.pass();
    expect([world.receiver.requests.items, (await callOf(scene)).status]).toEqual([[], 'expired']);
  });

  test('while the platform is down, bubbles wait in order', async () => {
    const answered = await setUp({});
    scene.ask(scene.direct, 'hello');
    await answered(202, 1);
    await platform.stop();
    const before = scene.logged.items.length;
    await world.pass();
    await scene.dictate(scene.direct, 'Still here.');
    await scene.logged.until(({ length }) => length > before);
    await platform.start();
    await scene.sees(scene.direct, 'Still here.');
    expect(scene.textsIn(scene.direct)).toEqual(['re: hello', 'Still here.']);
  });
});
