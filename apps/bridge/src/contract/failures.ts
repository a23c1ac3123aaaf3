// What happens when Kith, the bridge or the platform fails.
import { say } from '@kith/fixtures/acting';
import { Inbox, latch } from '@kith/testkit';
import { expect, vi } from 'vitest';
import { type Case, inBoth, POLLING } from './scene.ts';

const isPost = ({ method, path }: { method: string; path: string }): boolean =>
  method === 'POST' && path.endsWith('/messages');

const endings = (...texts: string[]): unknown[] => texts.map((text) => expect.stringMatching(new RegExp(`${text}$`)));

export const FAILURES: Case[] = [
  ...inBoth((where) => ({
    name: "a message is acknowledged only after Kith's 202, and answered once if that was lost",
    async run(scene) {
      const { bot, platform, [where]: place } = scene;
      const tries = new Inbox<string[]>();
      await scene.start();
      // Two tries never reach Kith, and the third loses its answer.
      scene.onRequest = async (request, pass) => {
        if (!isPost(request) || tries.items.length === 3) return pass();
        if (tries.items.length === 2) await pass();
        tries.add([...bot.acknowledged.items]);
        throw new TypeError('fetch failed');
      };
      const { asked } = await scene.exchange(place, 'can you hear me');
      await scene.exchange(place, 'good');

      expect(tries.items).toEqual([[], [], []]);
      if (platform.name !== 'discord') await bot.acknowledged.find((id) => id === asked);
      expect(scene.textsIn(place)).toEqual(endings('can you hear me', 'good'));
      expect(await scene.heardIn(place)).toHaveLength(2);
    },
  })),
  {
    name: 'a message that Kith never took before the bridge stopped is read again',
    async run(scene) {
      const { direct } = scene;
      const refused = latch();
      await scene.start();
      await scene.exchange(direct, 'before');
      scene.onRequest = (request, pass) => {
        if (!isPost(request)) return pass();
        refused.open();
        return Promise.reject(new TypeError('fetch failed'));
      };
      scene.ask(direct, 'in the outage');
      await refused.opened;
      await scene.stop();
      scene.onRequest = (_, pass) => pass();
      await scene.start();
      await scene.sees(direct, 'in the outage');
      expect(await scene.heardIn(direct)).toEqual(['before', 'in the outage']);
    },
  },
  {
    name: 'what was written on either side while the bridge was off arrives once, in order',
    async run(scene) {
      const { bot, ben, direct, group } = scene;
      await scene.start();
      const thread = bot.addThread(group, scene.write(ben, group, 'a topic'));
      const places = [direct, group, thread];
      for (const place of places) await scene.exchange(place, 'before');
      await scene.stop();
      for (const place of places) {
        await scene.dictate(place, 'Anyone there?');
        for (const text of ['missed one', 'missed two']) scene.ask(place, text);
      }
      await scene.start();

      for (const place of places) {
        await scene.sees(place, 'missed two');
        const heard = (await scene.heardIn(place)).filter((text) => text !== 'a topic');
        expect(heard).toEqual(endings('before', 'missed one', 'missed two'));
        const earlier = scene.textsIn(place).filter((text) => !text.includes('missed'));
        expect(earlier).toEqual(endings('before', 'Anyone there\\?'));
      }
    },
  },
  {
    name: 'a broken connection is made again, and loses nothing',
    async run(scene) {
      const { bot, direct } = scene;
      await scene.start();
      await scene.exchange(direct, 'before');
      bot.disconnect();
      await scene.exchange(direct, 'in the gap');
      await scene.exchange(direct, 'after');
      expect(scene.textsIn(direct)).toEqual(['re: before', 're: in the gap', 're: after']);
    },
  },
  {
    name: "the platform's 429 is waited out, and holds up only its own chat",
    async run(scene) {
      const { bot, ben, host, direct } = scene;
      const other = bot.directChat(ben);
      await scene.start();
      await scene.exchange(direct, 'hello');
      bot.limit(direct, 3600);
      host.answers.push(say('Held.'));
      scene.ask(direct, 'more');
      await scene.logged.find((line) => /"error":"[^"]*(429|rate.?limit)/i.test(line));
      await scene.exchange(other, 'first');
      await scene.exchange(other, 'second');
      expect(scene.textsIn(direct)).toEqual(['re: hello']);
      expect(await scene.monitor.scrape()).toMatch(/^kith_bridge_sent_total\{.*outcome="later".* 1$/m);

      bot.limit(other, 2);
      host.answers.push(say('One.', 'Two.'));
      scene.ask(other, 'third');
      await scene.sees(other, 'Two.');
      expect(scene.textsIn(other).slice(2)).toEqual(['One.', 'Two.']);
    },
  },
  ...inBoth((where) => ({
    name: 'a send whose answer is lost shows twice only where the bot cannot look for it, and one that never arrived once',
    async run(scene) {
      const { bot, host, platform, [where]: place } = scene;
      await scene.addToCast('Noor');
      let tries = 0;
      bot.onSend = (accept) => {
        tries++;
        if (tries !== 1) accept();
        if (tries <= 2) throw new Error('The connection breaks.');
      };
      host.answers.push(say('One.', 'Two.'));
      await scene.start();
      scene.ask(place, 'count');
      await scene.sees(place, 'Two.');
      expect(scene.textsIn(place)).toEqual(endings(...(platform.can.findSent ? [] : ['One.']), 'One.', 'Two.'));
    },
  })),
  ...inBoth((where) => ({
    name: 'where the bot is shut out its bubbles are marked undelivered, and other chats go on',
    persona: { openers: true },
    async run(scene) {
      const { api, bot, ben, [where]: place } = scene;
      await scene.start();
      await scene.exchange(place, 'hello');
      bot.shutOut(place);
      for (const text of ['One.', 'Two.']) await scene.dictate(place, text);
      await scene.exchange(bot.directChat(ben), 'still there?');

      await vi.waitFor(async () => {
        const statuses = (await scene.stored(place, 'persona')).map(({ status }) => status);
        expect(statuses).toEqual(['sent', 'undelivered', 'undelivered']);
        if (where === 'direct') expect(await api.get(await scene.pathOf(place))).toMatchObject({ openers: false });
      }, POLLING);
    },
  })),
  {
    name: 'a revoked token stops the bot, and the bubble that it could not send is not given up',
    async run(scene) {
      const { bot, direct, host } = scene;
      await scene.start();
      await scene.exchange(direct, 'hello');
      const ended = scene.running?.catch((error: Error) => error.message);
      scene.running = undefined;
      bot.revoke();
      await scene.dictate(direct, 'Too late.');

      const why = (await ended) ?? '';
      expect([why, scene.leaksIn(why)]).toEqual([expect.stringMatching(new RegExp(`${host.id}.*token`, 'i')), []]);
      expect(await scene.stored(direct, 'persona')).toMatchObject([{ status: 'sent' }, { status: 'sent' }]);
    },
  },
];
