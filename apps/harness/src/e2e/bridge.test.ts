// `kith bridge` as real processes, between a whole Kith and a local server of each chat platform.
import { say, use } from '@kith/fixtures/acting';
import { BridgeScene } from '@kith/fixtures/bridge-scene';
import { useBridgedKith } from '@kith/fixtures/bridged-kith';
import { useChatPlatforms } from '@kith/fixtures/chat-platforms';
import { download, PIXEL } from '@kith/fixtures/files';
import { PICTURE } from '@kith/fixtures/sending';
import { latch, NEVER } from '@kith/testkit';
import { expect, test, vi } from 'vitest';
import { BridgeProcess, listeningAfter } from './bridge-process.ts';

// These tests mostly wait for leases to run out.
vi.setConfig({ maxConcurrency: 6 });

const kith = useBridgedKith();
const platforms = useChatPlatforms();
const sceneOn = async (platform, persona = {}) =>
  new BridgeScene(platform, kith, await kith.addPersona('Mina', persona));
const launch = (context, scenes, settings) =>
  listeningAfter(scenes, () => BridgeProcess.launch(context, scenes, settings));

/** Has the bot's next send get no answer until `answer` resolves. It resolves once that send has come. */
function holdNextSend({ bot }, { shown, answer = NEVER }) {
  return new Promise((resolve) => {
    bot.onSend = (accept) => {
      bot.onSend = (next) => next();
      if (shown) accept();
      resolve();
      return answer;
    };
  });
}

for (const platform of platforms) {
  const { name } = platform;
  test.concurrent(`${name}: a burst, a room with two personas, a photo, an approval and a kill -9 lose nothing`, async (context) => {
    const scene = await sceneOn(platform, { media: { pictures: 'gallery' } });
    const { api, bot, ana, ben, direct, group, host } = scene;
    const [noor, olga, desk] = [await scene.addToCast('Noor'), scene.addUser('Olga'), bot.addGroup('Desk')];
    const [his, settings] = [bot.directChat(ben), { approvals: { channel: desk.id, operators: [olga.id] } }];
    const booked = await kith.allowBooking(host, { approval: 'operator' });
    await api.put(`/v1/personas/${host.id}/gallery/cat?description=My+cat`, PICTURE);
    const first = await launch(context, [scene], settings);

    // The pause keeps the burst together, however long its messages take to arrive.
    await api.patch(`/v1/personas/${host.id}`, { paused: true });
    const burst = ['so', 'about', 'tonight'].map((text) => scene.ask(direct, text));
    await scene.event(direct, 'message.received', { text: 'tonight' });
    host.answers.push(use('book', { people: 4 }), say('I have asked.'));
    await api.patch(`/v1/personas/${host.id}`, { paused: false });
    const [prompt] = await Promise.all([scene.seesPrompt(desk), scene.sees(direct, 'I have asked.')]);
    expect([host.calls[0].pending, prompt.text]).toEqual([
      ['so', 'about', 'tonight'],
      expect.stringMatching(/people.*4/),
    ]);
    await scene.exchange(group, 'good evening');

    // At the kill, one bubble has shown with no word to the bridge, and another has not reached the platform.
    const unanswered = holdNextSend(scene, { shown: true });
    host.answers.push(say('One.', 'Two.', 'Three.'));
    scene.ask(his, 'count to three');
    await Promise.all([unanswered, scene.event(his, 'turn.completed')]);
    const unshown = holdNextSend(scene, { shown: false });
    noor.answers.push(say('The bees are well.'));
    scene.write(ben, group, 'Noor, how are the bees?');
    await unshown;
    await first.child.end('SIGKILL');

    host.answers.push({ ...say('And this is mine.'), sendPicture: 'cat' }, say('It is booked.'));
    const photo = scene.write(ana, direct, { text: 'this is my dog', photo: PIXEL });
    const second = await launch(context, [scene], settings);
    await scene.sees(direct, 'And this is mine.');
    bot.press(olga, prompt.id, 0);
    await Promise.all([
      scene.sees(direct, 'It is booked.'),
      scene.sees(his, 'Three.'),
      scene.sees(group, 'The bees are well.'),
      bot.acts.until(() => prompt.buttons.length === 0),
    ]);
    expect(await second.child.end('SIGTERM')).toBe(0);

    const seen = (place) => scene.shownIn(place).map(({ text, file }) => (file ? Buffer.from(file.bytes) : text));
    expect(seen(direct)).toEqual(['I have asked.', PICTURE, 'And this is mine.', 'It is booked.']);
    expect(seen(his)).toEqual([...(platform.can.findSent ? [] : ['One.']), 'One.', 'Two.', 'Three.']);
    const speakers = scene.shownIn(group).map(({ speaker, text }) => speaker?.name ?? text.split(':')[0]);
    expect([speakers, seen(desk).length, booked()]).toEqual([[host.name, noor.name], 1, [{ people: 4 }]]);
    const heard = await scene.stored(direct, 'user');
    expect(heard.map(({ text }) => text)).toEqual(['so', 'about', 'tonight', 'this is my dog']);
    expect((await download(api, heard[3].attachments[0].fileId)).bytes).toEqual(PIXEL);
    // These ids were released.
    if (name === 'telegram') expect(heard.map(({ clientId }) => clientId)).toEqual([...burst, photo]);
    expect(scene.leaksIn(first.child.output + second.child.output)).toEqual([]);
  });

  test.concurrent(`${name}: two processes never both send a bubble, side by side, frozen, stopped or killed`, async (context) => {
    const { expect } = context;
    const scene = await sceneOn(platform);
    const { direct } = scene;
    const sentBy = (bridge) => bridge.metric('sent_total');
    const standing = (bridge) => expect.poll(() => bridge.metric('bots', { state: 'standby' })).toBe(1);
    /** A bubble is recorded some time after it shows, and then nothing waits. */
    const idle = (bridge) => expect.poll(() => bridge.metric('waiting')).toBe(0);
    const first = await launch(context, [scene]);
    const second = await BridgeProcess.launch(context, [scene]);
    await second.child.line(/Standing by/);
    await scene.exchange(direct, 'side by side');
    await idle(first);
    expect([await sentBy(first), await sentBy(second)]).toEqual([1, 0]);

    // The frozen process wakes with these bubbles' events in its socket.
    first.child.signal('SIGSTOP');
    for (const text of ['Frozen one.', 'Frozen two.']) await scene.dictate(direct, text);
    await scene.sees(direct, 'Frozen one.');
    first.child.signal('SIGCONT');
    await standing(first);
    await scene.exchange(direct, 'thawed');
    expect([await sentBy(first), await first.metric('leases_lost_total')]).toEqual([1, 1]);

    // A SIGTERM waits for the answer to a send, so that the next process does not repeat it.
    const stopping = latch();
    const unanswered = holdNextSend(scene, { shown: true, answer: stopping.opened });
    for (const text of ['Stopped one.', 'Stopped two.']) await scene.dictate(direct, text);
    await unanswered;
    second.child.signal('SIGTERM');
    await second.child.line(/Stopping/);
    stopping.open();
    expect(await second.child.exited).toBe(0);
    const leases = await scene.api.all(`/v1/personas/${scene.host.id}/leases`);
    expect(JSON.stringify(leases)).not.toContain(`:${second.child.process.pid}:`);
    await scene.sees(direct, 'Stopped two.');

    const third = await BridgeProcess.launch(context, [scene]);
    await Promise.all([third.child.line(/Standing by/), idle(first)]);
    await first.child.end('SIGKILL');
    await scene.exchange(direct, 'killed');
    expect(scene.textsIn(direct)).toEqual([
      ...['re: side by side', 'Frozen one.', 'Frozen two.', 're: thawed'],
      ...['Stopped one.', 'Stopped two.', 're: killed'],
    ]);
  });
}

test('one process runs a bot on each platform, tells its health, and outlasts a killed Kith', async (context) => {
  const scenes = await Promise.all(platforms.map((platform) => sceneOn(platform)));
  const bridge = await launch(context, scenes);
  const eachScene = (act) => Promise.all(scenes.map(act));
  await eachScene((scene) => scene.exchange(scene.direct, 'how are you?'));
  await expect.poll(() => bridge.metric('waiting')).toBe(0);
  expect(JSON.parse((await bridge.get('/readyz')).text)).toMatchObject({ bots: { running: 3 } });
  const { text: page } = await bridge.get('/metrics');
  for (const scene of scenes) {
    const platform = scene.platform.name;
    expect(await bridge.metric('received_total', { platform, type: 'message', outcome: 'accepted' })).toBe(1);
    expect(await bridge.metric('sent_total', { platform, outcome: 'sent' })).toBe(1);
    expect(scene.leaksIn(page)).toEqual([]);
  }

  await kith.installation.end('SIGKILL');
  const ids = scenes.map((scene) => scene.ask(scene.direct, 'in the outage'));
  await expect.poll(async () => (await bridge.get('/readyz')).status).toBe(503);
  expect((await bridge.get('/healthz')).status).toBe(200);
  for (const [at, { bot }] of scenes.entries()) expect(bot.acknowledged.items).not.toContain(ids[at]);

  await kith.installation.start();
  await eachScene((scene) => scene.sees(scene.direct, 'in the outage'));
  await eachScene((scene) => scene.exchange(scene.direct, 'and now?'));
  for (const scene of scenes)
    expect(scene.textsIn(scene.direct)).toEqual(['re: how are you?', 're: in the outage', 're: and now?']);
});

test('a bot that is refused stops alone, and with none left the bridge ends and names each cause', async (context) => {
  const scenes = await Promise.all(platforms.map((platform) => sceneOn(platform)));
  const [orphan, refused] = await Promise.all([sceneOn(platforms[0]), sceneOn(platforms[0])]);
  await kith.api.delete(`/v1/personas/${orphan.host.id}`);
  refused.bot.revoke();
  const all = [...scenes, orphan, refused];
  const { child } = await listeningAfter(scenes, () => BridgeProcess.launch(context, all));
  for (const scene of scenes) {
    await scene.exchange(scene.direct, 'are you still there?');
    scene.bot.revoke();
  }

  expect(await child.exited).toBe(1);
  const [, causes] = child.output.split('No bot can run:');
  expect(causes).toMatch(new RegExp(`no persona with the id "${orphan.host.id}"`));
  expect(causes).toMatch(new RegExp(`${refused.host.id} on telegram: .*401: Unauthorized. Check the token`));
  for (const { host, platform } of scenes)
    expect(causes).toMatch(new RegExp(`${host.id} on ${platform.name}: .*token`, 'i'));
  expect(all.flatMap((scene) => scene.leaksIn(child.output))).toEqual([]);
});
