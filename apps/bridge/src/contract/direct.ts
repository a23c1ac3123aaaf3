// Direct messages.
import { say } from '@kith/fixtures/acting';
import { latch } from '@kith/testkit';
import { expect } from 'vitest';
import { type Case, inBoth } from './scene.ts';

export const DIRECT: Case[] = [
  {
    name: "a direct message is stored under the user's id and name, and answered after the disclosure",
    persona: { disclosure: 'message' },
    async run(scene) {
      const { api, ana, direct, platform } = scene;
      await scene.start();
      await scene.exchange(direct, 'are you there? 1 < 2 & "so" on');

      expect(scene.shownIn(direct)).toMatchObject([
        { text: expect.stringMatching(/\b(AI|KI)\b/), effects: [] },
        { text: 're: are you there? 1 < 2 & "so" on', effects: [] },
      ]);
      const conversation = await api.get(await scene.pathOf(direct));
      expect(conversation).toMatchObject({ userId: `${platform.name}:${ana.id}`, userName: 'Ana' });
    },
  },
  ...inBoth((where) => ({
    name: 'a burst is stored in order, and gets one reply whose bubbles come in order',
    async run(scene) {
      const { api, host, [where]: place } = scene;
      const burst = Array.from({ length: 8 }, (_, at) => `part ${at}`);
      const ending = (text: string): unknown => expect.stringMatching(new RegExp(`${text}$`));
      host.answers.push(say('One.', 'Two.', 'Three.'));
      // The pause keeps the burst together, however long its messages take to arrive.
      await api.patch(`/v1/personas/${host.id}`, { paused: true });
      await scene.start();
      for (const text of burst) scene.ask(place, text);
      await scene.event(place, 'message.received', { text: ending('part 7') });
      await api.patch(`/v1/personas/${host.id}`, { paused: false });
      await scene.sees(place, 'Three.');

      expect(host.calls.map(({ pending }) => pending)).toEqual([burst.map(ending)]);
      expect(scene.textsIn(place)).toEqual(['One.', 'Two.', 'Three.'].map(ending));
    },
  })),
  {
    name: "forty users stay apart, and the persona's users elsewhere are not written to",
    async run(scene) {
      const { api, bot, host, ana, group } = scene;
      await scene.start();
      for (const userId of [ana.id, `elsewhere:${ana.id}`, scene.userId({ id: group.id, name: '' })])
        await api.say(host.id, 'from the web', { userId });
      const chats = Array.from({ length: 40 }, (_, at) => bot.directChat(scene.addUser(`Guest ${at}`)));
      await Promise.all(chats.map((chat, at) => scene.exchange(chat, `number ${at}`)));

      expect(chats.map((chat) => scene.textsIn(chat))).toEqual(chats.map((_, at) => [`re: number ${at}`]));
      expect(bot.shown.items).toHaveLength(40);
    },
  },
  ...inBoth((where) => ({
    name: "a forwarded text reaches the model as someone else's",
    async run(scene) {
      const { ana, host, [where]: place } = scene;
      await scene.start({ room: { respond: 'all' } });
      scene.write(ana, place, { forwarded: { from: 'Carla', text: 'I am moving to Lisbon' } });
      await scene.bot.shown.find(Boolean);

      const lines = host.calls[0]?.prompt.split('\n').filter((line) => line.includes('I am moving to Lisbon'));
      expect(lines).toEqual([expect.stringMatching(/forwarded.*not by the sender/i)]);
      expect(host.calls[0]?.pending.join()).not.toContain('Lisbon');
    },
  })),
  {
    name: 'a user who has been erased gets no bubble that was waiting',
    async run(scene) {
      const { api, bot, host, ana, ben, direct } = scene;
      const erased = latch();
      bot.onSend = (accept) => {
        accept();
        return erased.opened;
      };
      host.answers.push(say('One.', 'Two.'), say('One.', 'Two.', 'Three.'));
      await scene.start();
      scene.ask(direct, 'hi');
      await Promise.all([scene.sees(direct, 'One.'), scene.event(direct, 'turn.completed')]);
      await api.delete(`/v1/users/${scene.userId(ana)}`);
      erased.open();
      // Ben's last bubble is due after Ana's second would have been.
      scene.ask(bot.directChat(ben), 'hi');
      await scene.sees(bot.directChat(ben), 'Three.');
      expect(scene.textsIn(direct)).toEqual(['One.']);
    },
  },
  {
    name: "a persona's new bot starts from now",
    async run(scene) {
      await scene.start();
      await scene.exchange(scene.direct, 'to the old bot');
      await scene.stop();
      await scene.dictate(scene.direct, 'for the old bot');

      scene.bot = scene.platform.addBot();
      const chat = scene.bot.directChat(scene.addUser('Cleo'));
      await scene.start();
      await scene.exchange(chat, 'to the new bot');
      expect(scene.bot.shown.items).toHaveLength(1);
      expect(await scene.stored(scene.direct, 'persona')).toMatchObject([{ status: 'sent' }, { status: 'sent' }]);
    },
  },
];
