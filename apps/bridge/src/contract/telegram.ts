// What only Telegram has, and the core takes part in.
import { expect, vi } from 'vitest';
import { type Case, POLLING, Scene } from './scene.ts';

const CASES: Case[] = [
  {
    name: "/start is a message, and gives the notices the user's language",
    persona: { disclosure: 'message' },
    async run(scene) {
      scene.boundKey = false;
      await scene.start();
      await scene.exchange(scene.direct, '/start');
      expect(scene.textsIn(scene.direct)).toEqual([expect.stringContaining('KI-Figur'), 're: /start']);
    },
  },
  {
    name: 'blocking the bot stops openers, though no bubble has failed',
    persona: { openers: true },
    async run(scene) {
      await scene.start();
      await scene.exchange(scene.direct, 'hello');
      const path = await scene.pathOf(scene.direct);
      expect(await scene.api.get(path)).not.toMatchObject({ openers: false });
      scene.bot.shutOut(scene.direct);
      await vi.waitFor(async () => expect(await scene.api.get(path)).toMatchObject({ openers: false }), POLLING);
    },
  },
  {
    name: "a user's messages with the same id stay apart: to another persona's bot, and to this persona's next",
    async run(scene, kith) {
      const { ana, platform, host } = scene;
      const [other, next] = [
        new Scene(platform, kith, await kith.addPersona('Noor', {})),
        new Scene(platform, kith, host),
      ];
      const ids: string[] = [];
      await Promise.all([scene.start(), other.start()]);
      for (const [at, each] of [scene, other, next].entries()) {
        if (each === next) await next.start();
        const chat = each.bot.directChat(ana);
        ids.push(each.write(ana, chat, `to bot ${at}`));
        await each.sees(chat, `to bot ${at}`).finally(() => each.stop());
      }

      expect([scene, other, next].map(({ bot }) => bot.shown.items.length)).toEqual([1, 1, 1]);
      expect(new Set(ids).size).toBe(1);
      const clientIds = (await scene.stored(scene.direct, 'user')).map(({ clientId }) => clientId);
      expect(clientIds).toEqual([ids[0], expect.stringMatching(new RegExp(`^\\d+:${ids[0]}$`))]);
    },
  },
];

export const TELEGRAM: Case[] = CASES.map((each) => ({ ...each, only: 'telegram' }));
