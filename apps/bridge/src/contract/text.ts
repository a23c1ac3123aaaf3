// A model's text stays text.
import { say } from '@kith/fixtures/acting';
import { expect } from 'vitest';
import { type Case, inBoth } from './scene.ts';

/** Lines that some platform would format, link or ping with. */
const hostile = (userId: string, channelId: string): string =>
  [
    'So **bold** *star* __under__ _low_ ~~gone~~ ~wave~ ||spoiler|| `code` and ```block```',
    '# Heading',
    '-# small',
    '> quote',
    '>>> long quote',
    '- item',
    '1. first',
    '<b>tag</b> <a href="https://x.example">a</a> &amp; &lt; & <3',
    `@everyone @here @channel <!channel> <!here> <!everyone> <@${userId}> <@!${userId}> <@&${userId}> <#${channelId}>`,
    `[words](https://x.example/a_b_c) <https://x.example|words> https://x.example/*a* [Ana](tg://user?id=${userId})`,
    '<t:1800000000:R> <!date^1800000000^{date}|then> :smile: <:party:123456789012345678>',
    'C:\\new\\_dir \\*not\\* \\\\ and one more \\',
  ].join('\n');

export const TEXT: Case[] = [
  ...inBoth((where) => ({
    name: 'markup, pings and links are shown as their characters',
    // Kith itself takes the markup out of a reply in any other style.
    persona: { style: { prose: 'roleplay', bubbles: 'message' } },
    async run(scene) {
      const { bot, ana, group, host, [where]: place } = scene;
      const text = hostile(ana.id, group.id);
      host.answers.push(say(text));
      await scene.addToCast('Noor');
      await scene.start();
      scene.ask(place, 'say it all');
      const shown = await bot.shown.find(Boolean);
      expect({ text: shown.text.slice(-text.length), effects: shown.effects }).toEqual({ text, effects: [] });
    },
  })),
  {
    name: "a persona's name is no markup either",
    async run(scene) {
      const { api, group, host } = scene;
      const name = '*Mi_na* <!here> @everyone';
      await api.patch(`/v1/personas/${host.id}`, { displayName: name });
      await scene.addToCast('Noor');
      await scene.start();
      const { reply } = await scene.exchange(group, 'who are you?');
      expect([reply.speaker?.name ?? reply.text, reply.effects]).toEqual([expect.stringContaining('*Mi_na*'), []]);
    },
  },
  ...inBoth((where) => ({
    name: 'a text past every length limit, made of what needs escaping, arrives whole',
    async run(scene) {
      const place = scene[where];
      const text = `${'*_<&>\\`~|'.repeat(460)}END`;
      await scene.addToCast('Noor');
      await scene.start();
      await scene.exchange(place, 'hello');
      await scene.dictate(place, text);
      await scene.dictate(place, 'That was all.');
      await scene.sees(place, 'That was all.');

      const parts = scene.shownIn(place).slice(1, -1);
      const withoutName = new RegExp(`^${scene.host.name}:\\s`);
      expect(parts.map((part) => part.text.replace(withoutName, '')).join('')).toBe(text);
      expect(parts.flatMap(({ effects }) => effects)).toEqual([]);
    },
  })),
  {
    name: 'a long bubble is cut between words, and deleting it deletes every part',
    async run(scene) {
      const { api, bot, direct } = scene;
      const text = `${'word 👩‍👩‍👧 '.repeat(310)}end`;
      await scene.start();
      await scene.exchange(direct, 'hello');
      const { id } = await scene.dictate(direct, text);
      await scene.sees(direct, 'end');
      const parts = scene.textsIn(direct).slice(1);
      expect(parts.join(' ')).toBe(text);

      await api.delete(`/v1/messages/${id}`);
      await bot.acts.until((acts) => acts.filter(({ type }) => type === 'delete').length === parts.length);
      expect(scene.textsIn(direct)).toEqual(['re: hello']);
    },
  },
];
