// Edits, deletions, reactions and regenerated replies.
import { say } from '@kith/fixtures/acting';
import { expect } from 'vitest';
import { type Case, inBoth, type Scene } from './scene.ts';

const acted = ({ bot }: Scene, fields: object): Promise<unknown> =>
  bot.acts.find((act) => expect.objectContaining(fields).asymmetricMatch(act));

export const CHANGES: Case[] = [
  ...inBoth((where) => ({
    name: "a user's edit and reactions reach Kith, also after a restart",
    async run(scene) {
      const { bot, ana, host, [where]: place } = scene;
      await scene.start();
      const { asked, reply } = await scene.exchange(place, 'I live in Braga');
      await scene.stop();
      await scene.start();
      bot.edit(asked, 'I live in Porto');
      bot.react(ana, reply.id, '👍');
      await Promise.all([scene.event(place, 'message.edited'), scene.event(place, 'message.reacted')]);
      expect(await scene.heardIn(place)).toEqual(['I live in Porto']);
      expect(await scene.stored(place, 'persona')).toMatchObject([{ reactions: [{ emoji: '👍', author: 'user' }] }]);

      bot.react(ana, reply.id, '👍', { removed: true });
      await scene.event(place, 'message.reacted', { emoji: null });
      await scene.exchange(place, 'where do I live?');
      expect(host.calls).toHaveLength(2);
      // The user's own changes do not come back as the bot's.
      expect(bot.acts.items.filter(({ type }) => type !== 'typing')).toEqual([]);
    },
  })),
  ...inBoth((where) => ({
    name: "a user's deletion reaches Kith",
    needs: 'tellDeletions',
    async run(scene) {
      const place = scene[where];
      await scene.start();
      const { asked } = await scene.exchange(place, 'my PIN is 4711');
      await scene.exchange(place, 'oops');
      scene.bot.delete(asked);
      await scene.event(place, 'message.deleted');
      expect(await scene.heardIn(place)).toEqual([expect.stringMatching(/oops$/)]);
    },
  })),
  ...inBoth((where) => ({
    name: 'a bubble that is edited or deleted in Kith changes on the platform, also after a restart',
    async run(scene) {
      const { api, [where]: place } = scene;
      await scene.addToCast('Noor');
      await scene.start();
      const { reply } = await scene.exchange(place, 'when do you open?');
      const { speaker } = reply;
      const path = `/v1/messages/${(await scene.stored(place, 'persona'))[0]?.id}`;
      await scene.stop();
      await api.patch(path, { text: 'At *nine* <!here> @everyone' });
      await scene.start();
      await acted(scene, { type: 'edit', messageId: reply.id });
      expect(reply).toMatchObject({ text: expect.stringMatching(/At \*nine\* <!here> @everyone$/), effects: [] });
      expect(reply.speaker).toEqual(speaker);

      await api.delete(path);
      await acted(scene, { type: 'delete', messageId: reply.id });
      expect(scene.shownIn(place)).toEqual([]);
    },
  })),
  ...inBoth((where) => ({
    name: "a persona's reaction shows on the user's message",
    persona: { media: { reactions: true } },
    async run(scene) {
      const place = scene[where];
      scene.host.answers.push({ ...say(), reaction: '❤️' });
      await scene.start();
      const messageId = scene.ask(place, 'thank you');
      const reaction = await acted(scene, { type: 'reaction' });
      expect(reaction).toMatchObject({ place, messageId, emoji: expect.stringMatching(/^❤/), removed: false });
    },
  })),
  ...inBoth((where) => ({
    name: 'a regenerated reply takes the place of the old one',
    async run(scene) {
      const { api, bot, host, [where]: place } = scene;
      host.answers.push(say('Old one.', 'Old two.'), say('New.'));
      await scene.start();
      scene.ask(place, 'say something');
      await scene.sees(place, 'Old two.');
      await api.post(`/v1/turns/${(await scene.stored(place, 'persona'))[0]?.turnId}/regenerate`);
      await scene.sees(place, 'New.');
      await bot.acts.until((acts) => acts.filter(({ type }) => type === 'delete').length === 2);
      expect(scene.textsIn(place)).toEqual([expect.stringMatching(/New\.$/)]);
    },
  })),
];
