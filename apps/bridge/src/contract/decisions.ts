// Confirmations and approvals, as messages with buttons.
import type { ActionCall } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import type { ChatPlace, ChatUser, ShownMessage } from '@kith/testkit';
import { expect } from 'vitest';
import { type Case, inBoth, type Scene } from './scene.ts';

const [APPROVE, DENY] = [0, 1];
const ARGUMENTS = { people: 12, note: '*window* <!channel> @everyone <b>seat</b>' };

/** Ana asks for a table. The model tells her of other arguments than those of its call. */
async function request(scene: Scene, place: ChatPlace, promptIn: ChatPlace = place): Promise<ShownMessage> {
  scene.host.answers.push(use('book', ARGUMENTS), say('A table for two?'), say('That is settled.'));
  scene.ask(place, 'book us a table');
  const [prompt] = await Promise.all([scene.seesPrompt(promptIn), scene.sees(place, 'A table for two?')]);
  expect([prompt.buttons.length, prompt.effects]).toEqual([2, []]);
  for (const part of ['book', 'people', '12', ARGUMENTS.note]) expect(prompt.text).toContain(part);
  return prompt;
}

/** Presses a button, and waits for the private answer. */
export async function press({ bot }: Scene, user: ChatUser, { id }: ShownMessage, button: number): Promise<void> {
  const before = bot.acts.items.length;
  bot.press(user, id, button);
  await bot.acts.until((acts) => acts.slice(before).some((act) => act.type === 'answer' && act.userId === user.id));
}

export const buttonsGone = ({ bot }: Scene, prompt: ShownMessage): Promise<unknown> =>
  bot.acts.until(() => prompt.buttons.length === 0);

export async function callOf({ api, host }: Scene): Promise<ActionCall | undefined> {
  return (await api.all<ActionCall>(`/v1/action-calls?personaId=${host.id}`))[0];
}

/** Starts with a channel in which Olga alone may decide. */
async function startWithOperator(scene: Scene): Promise<{ olga: ChatUser; desk: ChatPlace }> {
  const [olga, desk] = [scene.addUser('Olga'), scene.bot.addGroup('Desk')];
  await scene.start({ approvals: { channel: desk.id, operators: [olga.id] } });
  return { olga, desk };
}

export const DECISIONS: Case[] = [
  ...inBoth((where) => ({
    name: 'a confirmation shows the real arguments, outlasts a restart, and runs once however often it is pressed',
    async run(scene, kith) {
      const { bot, ana, host, [where]: place } = scene;
      const booked = await kith.allowBooking(host, { approval: 'user' });
      await scene.start();
      const prompt = await request(scene, place);
      await scene.stop();
      await scene.start();
      bot.press(ana, prompt.id, APPROVE);
      bot.press(ana, prompt.id, APPROVE);
      await Promise.all([scene.sees(place, 'That is settled.'), buttonsGone(scene, prompt)]);
      await bot.acts.until((acts) => acts.filter(({ type }) => type === 'answer').length === 2);
      await press(scene, ana, prompt, DENY);

      expect([booked(), (await callOf(scene))?.status]).toEqual([[ARGUMENTS], 'succeeded']);
      expect(scene.textsIn(place).filter((text) => text.includes(ARGUMENTS.note))).toHaveLength(1);
    },
  })),
  {
    name: "in a group only the user who asked can confirm, and not another or an operator; her no is Kith's",
    async run(scene, kith) {
      const { ana, ben, group, host } = scene;
      const booked = await kith.allowBooking(host, { approval: 'user' });
      const { olga } = await startWithOperator(scene);
      const prompt = await request(scene, group);
      for (const user of [ben, olga]) await press(scene, user, prompt, APPROVE);
      expect([(await callOf(scene))?.status, prompt.buttons.length]).toEqual(['waiting', 2]);

      await press(scene, ana, prompt, DENY);
      await buttonsGone(scene, prompt);
      expect([booked(), (await callOf(scene))?.status]).toEqual([[], 'denied']);
    },
  },
  ...inBoth((where) => ({
    name: "an approval goes to the operators' channel, where only an operator's press counts",
    async run(scene, kith) {
      const { ana, host, [where]: place } = scene;
      const booked = await kith.allowBooking(host, { approval: 'operator' });
      const { olga, desk } = await startWithOperator(scene);
      const prompt = await request(scene, place, desk);
      await press(scene, ana, prompt, APPROVE);
      expect([(await callOf(scene))?.status, prompt.buttons.length]).toEqual(['waiting', 2]);

      await press(scene, olga, prompt, APPROVE);
      await Promise.all([scene.sees(place, 'That is settled.'), buttonsGone(scene, prompt)]);
      expect([booked(), scene.shownIn(place).length, scene.shownIn(desk).length]).toEqual([[ARGUMENTS], 2, 1]);
    },
  })),
  {
    name: 'a decision in the console takes the buttons away, and wins over a later press',
    async run(scene, kith) {
      const booked = await kith.allowBooking(scene.host, { approval: 'operator' });
      const { olga, desk } = await startWithOperator(scene);
      const prompt = await request(scene, scene.direct, desk);
      await scene.api.post(`/v1/action-calls/${(await callOf(scene))?.id}/decision`, { approve: false });
      await buttonsGone(scene, prompt);
      await press(scene, olga, prompt, APPROVE);
      expect([booked(), (await callOf(scene))?.status]).toEqual([[], 'denied']);
    },
  },
];
