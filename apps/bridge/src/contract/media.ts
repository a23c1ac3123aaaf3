// Photos, voice notes and other files.
import { say } from '@kith/fixtures/acting';
import { download, noise, PIXEL, upload } from '@kith/fixtures/files';
import { DESCRIPTION } from '@kith/fixtures/perceiving';
import { PICTURE } from '@kith/fixtures/sending';
import { voiceNote } from '@kith/testkit';
import { expect } from 'vitest';
import { type Case, inBoth, type Scene } from './scene.ts';

const MB = 1024 * 1024;

/** Checks that Ana's photo became words alone, which the model was told, and that her next message is answered. */
async function expectPhotoInWords(scene: Scene): Promise<void> {
  const { direct, host } = scene;
  await scene.sees(direct, 'look at this');
  await scene.exchange(direct, 'and now?');
  const [attachment] = (await scene.stored(direct, 'user'))[0]?.attachments ?? [];
  expect([attachment?.fileId ?? null, attachment?.description]).toEqual([null, expect.stringMatching(/\w/)]);
  expect(host.calls[0]?.prompt).toContain(JSON.stringify(attachment?.description));
}

export const MEDIA: Case[] = [
  ...inBoth((where) => ({
    name: "a user's photo and voice note are stored byte for byte, and the persona knows what is in them",
    async run(scene) {
      const { api, bot, ana, host, [where]: place } = scene;
      const voice = voiceNote('call me tonight');
      await scene.start({ room: { respond: 'all' } });
      scene.write(ana, place, { text: 'meet my dog Rex', photo: PIXEL });
      await scene.sees(place, 'meet my dog Rex');
      scene.write(ana, place, { voice });
      await bot.shown.until(({ length }) => length === 2);

      const messages = await scene.stored(place, 'user');
      const files = await Promise.all(messages.map(({ attachments }) => download(api, attachments[0]?.fileId ?? '')));
      expect(files.map(({ bytes }) => bytes)).toEqual([PIXEL, voice]);
      expect(host.calls[0]?.prompt).toContain(JSON.stringify(DESCRIPTION));
      expect(host.calls[1]?.prompt).toContain('call me tonight');
      expect(bot.secrets.filter((secret) => JSON.stringify(messages).includes(secret))).toEqual([]);
    },
  })),
  ...inBoth((where) => ({
    name: "a persona's picture and voice note arrive as such, byte for byte",
    persona: { media: { pictures: 'gallery', voice: true } },
    async run(scene) {
      const { api, bot, host, [where]: place } = scene;
      await api.put(`/v1/personas/${host.id}/gallery/cat?description=My+cat`, PICTURE);
      host.answers.push({ ...say('Here she is.'), sendPicture: 'cat' }, { ...say('Good night.'), voiceNote: true });
      await scene.start();
      scene.ask(place, 'show me your cat');
      await scene.sees(place, 'Here she is.');
      scene.ask(place, 'say good night');
      await bot.shown.find(({ file }) => file?.kind === 'voice');

      const files = scene.shownIn(place).flatMap(({ file }) => (file ? [[file.kind, Buffer.from(file.bytes)]] : []));
      expect(files).toEqual([
        ['photo', PICTURE],
        ['voice', voiceNote('Good night.')],
      ]);
    },
  })),
  {
    name: "an operator's document arrives with its text, and an attachment with no file as words",
    async run(scene) {
      const { api, bot, direct } = scene;
      const bytes = noise(70_000);
      await scene.start();
      await scene.exchange(direct, 'hello');
      const { id: fileId } = await upload(api, bytes, { name: 'menu.bin' });
      await scene.dictate(direct, { text: 'The *menu*', attachments: [{ fileId }] });
      await scene.dictate(direct, { attachments: [{ type: 'image', description: 'A red kite' }] });
      await scene.sees(direct, 'A red kite');

      const { file } = await bot.shown.find((shown) => shown.file);
      expect([file?.kind, bytes.equals(file?.bytes ?? Buffer.of())]).toEqual(['document', true]);
      expect(await scene.sees(direct, 'The *menu*')).toMatchObject({ effects: [] });
    },
  },
  {
    name: 'a file of 11 MB arrives whole, or as words where the platform takes none so large',
    async run(scene) {
      const { api, direct, platform } = scene;
      await scene.start();
      await scene.exchange(direct, 'hello');
      const { id: fileId } = await upload(api, noise(11 * MB), { name: 'film.bin' });
      await scene.dictate(direct, { attachments: [{ fileId }] });
      await scene.exchange(direct, 'thanks');

      const shown = scene.shownIn(direct)[1];
      if (platform.name === 'discord') expect([shown?.file, shown?.text]).toEqual([undefined, '📎 film.bin']);
      else expect(shown?.file?.bytes.length).toBe(11 * MB);
    },
  },
  {
    name: 'a file that is too large for Kith arrives as words',
    async run(scene) {
      await scene.start();
      scene.write(scene.ana, scene.direct, { text: 'look at this', photo: Buffer.concat([PIXEL], 26 * MB) });
      await expectPhotoInWords(scene);
    },
  },
  {
    name: 'a file that the platform no longer has arrives as words',
    async run(scene) {
      await scene.start();
      scene.write(scene.ana, scene.direct, { text: 'look at this', photo: PIXEL });
      scene.bot.loseFiles();
      await expectPhotoInWords(scene);
    },
  },
];
