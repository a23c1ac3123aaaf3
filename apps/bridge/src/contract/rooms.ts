// Groups as rooms, with their casts, threads, mentions and replies.
import { say } from '@kith/fixtures/acting';
import { PIXEL } from '@kith/fixtures/files';
import { PICTURE } from '@kith/fixtures/sending';
import { expect } from 'vitest';
import { type Case, inBoth } from './scene.ts';

export const ROOMS: Case[] = [
  {
    name: 'a group is one room, in which each persona speaks under its own name and picture',
    async run(scene) {
      const { api, ana, ben, group, host, platform } = scene;
      const noor = await scene.addToCast('Noor');
      const members = [host, noor];
      await api.put(`/v1/personas/${host.id}/image`, PIXEL);
      await api.put(`/v1/personas/${noor.id}/image`, PICTURE);
      // Slack fetches a picture itself, so it is given addresses.
      const pictures = Object.fromEntries(members.map(({ id }) => [id, `https://pictures.example/${id}.png`]));
      await scene.start(platform.name === 'slack' ? { pictures } : {});
      host.answers.push(say('Tulips.'));
      noor.answers.push(say('Honey.'));
      scene.write(ana, group, 'Mina, what do you sell?');
      await scene.sees(group, 'Tulips.');
      scene.write(ben, group, 'Noor, and you?');
      await scene.sees(group, 'Honey.');

      const expected = [
        { ...host, text: 'Tulips.', bytes: PIXEL },
        { ...noor, text: 'Honey.', bytes: PICTURE },
      ].map(({ id, name, text, bytes }) =>
        platform.can.speakAsCast
          ? { text, speaker: { name, picture: platform.name === 'slack' ? pictures[id] : bytes } }
          : { text: expect.stringMatching(new RegExp(`^${name}\\W+${text}$`)) },
      );
      expect(scene.shownIn(group)).toMatchObject(expected);
      expect(await scene.roomOf(group)).toMatchObject({ name: 'Kitchen', personaIds: [host.id, noor.id] });
      expect(await scene.stored(group, 'user')).toMatchObject([
        { userId: scene.userId(ana), name: 'Ana' },
        { userId: scene.userId(ben), name: 'Ben' },
      ]);
      expect(noor.calls[0]?.prompt).toContain('Tulips.');
    },
  },
  {
    name: 'a thread is a room of its own, which is answered in the thread',
    async run(scene) {
      const { bot, ben, group, host } = scene;
      await scene.start();
      const thread = bot.addThread(group, scene.write(ben, group, 'who brings the cake?'));
      await scene.exchange(thread, 'in the thread');
      await scene.exchange(group, 'in the group');

      expect([scene.textsIn(thread).length, scene.textsIn(group).length]).toEqual([1, 1]);
      expect(await scene.pathOf(thread)).not.toBe(await scene.pathOf(group));
      expect(await scene.heardIn(group)).toEqual(['who brings the cake?', expect.stringMatching(/in the group$/)]);
      expect(host.calls[1]?.prompt).not.toContain('in the thread');
    },
  },
  {
    name: 'a mention of the bot calls the host, and one of a person reads as their name and calls no persona',
    async run(scene) {
      const { ana, ben, group, host } = scene;
      await scene.addToCast('Noor');
      await scene.start({ room: { respond: 'natural', relayDepth: 0 } });
      scene.write(ben, group, { text: 'good morning', mentionsBot: true });
      await scene.sees(group, 'good morning');
      await scene.exchange(group, 'first question');
      // Without its mention, this line would go to the persona that Ana is talking with.
      scene.write(ana, group, { text: 'and what do you think', mentions: [ben] });
      await scene.event(group, 'message.received', { text: expect.stringContaining('you think') });

      expect(await scene.stored(group, 'user')).toMatchObject([
        { text: expect.stringMatching(/^@[^<>]+ good morning$/), addressedTo: [host.id] },
        { addressedTo: [host.id] },
        { text: 'and what do you think @Ben', addressedTo: [] },
      ]);
    },
  },
  {
    name: 'only the listed groups become rooms',
    async run(scene) {
      const { bot, group } = scene;
      const other = bot.addGroup('Cellar');
      await scene.start({ groups: [group.id] });
      scene.ask(other, 'not listed');
      await scene.exchange(group, 'listed');
      await scene.stop();
      await scene.start({ groups: false });
      scene.ask(group, 'no longer listed');
      await scene.exchange(scene.direct, 'in private');

      expect([await scene.roomOf(other), (await scene.heardIn(group)).length]).toEqual([undefined, 1]);
    },
  },
  ...inBoth((where) => ({
    name: 'a reply names its message both ways, also after a restart',
    needs: 'reply',
    async run(scene) {
      const { ana, [where]: place } = scene;
      await scene.start();
      const { asked, reply } = await scene.exchange(place, 'the first');
      await scene.stop();
      await scene.start();
      // In a group, the reply alone calls the persona.
      scene.write(ana, place, { text: 'about yours', replyTo: reply.id });
      await scene.sees(place, 're: about yours');
      scene.write(ana, place, { text: 'about mine', replyTo: asked });
      await scene.event(place, 'message.received', { text: 'about mine' });

      const [[first, ...replies], [bubble]] = [await scene.stored(place, 'user'), await scene.stored(place, 'persona')];
      expect(replies.map(({ replyTo }) => replyTo)).toEqual([bubble?.id, first?.id]);
      await scene.dictate(place, { text: 'Back to that.', replyTo: first?.id });
      expect((await scene.sees(place, 'Back to that.')).replyTo).toBe(asked);
    },
  })),
];
