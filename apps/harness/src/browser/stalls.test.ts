// The overview and the chat, while replies do not come.

import { say, situationIn, use } from '@kith/fixtures/acting';
import { latch, Raw } from '@kith/testkit';
import type { Page } from 'playwright-core';
import { beforeEach, expect, test } from 'vitest';
import { confirm, press, sees, withConsole, write } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

/** Checks that a chat's notice outlasts a second message and a reload. */
async function keepsSaying(chat: Page, notice: string): Promise<void> {
  await write(chat, 'one');
  await sees(chat, notice);
  await write(chat, 'two');
  await sees(chat.locator('.message:not(.unsent)'), 'two');
  await sees(chat, notice);
  await chat.reload();
  await sees(chat, notice);
}

async function overviewSays(text: string): Promise<Page> {
  const page = await site.open('/operations');
  await sees(page.getByRole('region', { name: 'Needs you' }), text);
  expect(await page.getByText('Nobody is held up.').count()).toBe(0);
  return page;
}

test('a paused fleet says who waits, and is resumed', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const page = await site.open('/operations');
  await sees(page, 'Nobody is held up.');
  expect(await confirm(page, 'Pause the fleet')).toContain('Pause 1 persona?');
  await sees(page, 'The fleet is paused.');
  expect(await api.get('/v1/fleet')).toMatchObject({ paused: true });
  await keepsSaying(await site.open(`/chat/${id}`, { role: 'chat' }), 'The fleet is paused.');
  await sees(page, 'Paused: 1 reply waiting');
  await confirm(page, 'Resume the fleet');
  await sees(page, 'Nobody is held up.');
  expect(await api.get('/v1/fleet')).toMatchObject({ paused: false });
});

test('a spent budget shows in the chat and on the overview, which leads to the limit', async () => {
  const id = await site.kith.api.persona({ budget: { tokens: 0 } });
  const chat = await site.open(`/chat/${id}`);
  await keepsSaying(chat, 'The budget for today is spent.');
  const page = await overviewSays('The budget for today is spent: 1 reply waiting');
  await page.getByRole('link', { name: 'See who' }).click();
  await page.getByRole('link', { name: "Persona's settings" }).click();
  await page.getByLabel('Daily token limit').fill('100000');
  await press(page, 'Save');
  await sees(chat, 're: one + two');
});

test('a hanging model is pointed out', async () => {
  const { api, model } = site.kith;
  const answering = latch();
  model.scripts.reply = () => answering.opened.then(() => ({ messages: ['At last.'] }));
  const chat = await site.open(`/chat/${await api.persona()}`);
  await write(chat, 'hello');
  const overview = await site.open('/operations');
  await sees(overview.getByRole('region', { name: 'Waiting as usual' }), 'The model is writing');
  for (const page of [chat, overview]) await page.clock.setFixedTime(Date.now() + 120_000);
  await sees(chat, /The model has been at work for \d+ min/);
  await sees(overview.getByRole('region', { name: 'Needs you' }), 'The model is slow: 1 reply waiting');
  answering.open();
  await sees(chat, 'At last.');
});

test('a chat that was handed to a human is on the overview until it is resumed', async () => {
  const { api, model } = site.kith;
  const id = await api.persona();
  await api.put(`/v1/personas/${id}/actions/hand_off`, {});
  model.scripts.reply = (call) => (situationIn(call).yourActions ? say('Someone will write.') : use('hand_off'));
  const { conversationId } = await api.say(id, 'a person, please');
  const page = await overviewSays('1 chat handed to a human');
  await page.getByRole('link', { name: 'Open hand-offs' }).click();
  expect(await confirm(page, 'Resume')).toContain('Resume the chat with ana?');
  await sees(page, 'Nobody is waiting for a human');
  expect(await api.get(`/v1/conversations/${conversationId}`)).toMatchObject({ paused: false, handedOff: false });
  expect(await api.get('/v1/fleet')).toMatchObject({ handOffs: 0 });
});

test('the overview gives no all-clear while the gateway hangs', async () => {
  const page = await site.open('/operations');
  await sees(page, 'Nobody is held up.');
  await page.route('**/v1/**', () => {});
  await sees(page, 'Kith is not answering. What you see may be out of date.');
  expect(await page.getByText('Nobody is held up.').count()).toBe(0);
  await page.unrouteAll();
  await sees(page, 'Nobody is held up.');
});

test('a failed reply shows to a chat key, and on the overview', async () => {
  site.kith.model.scripts.reply = () => new Raw(401, { error: { message: 'Bad key sk-123.' } });
  const chat = await site.open(`/chat/${await site.kith.api.persona()}`, { role: 'chat' });
  await write(chat, 'hello');
  await sees(chat, 'The reply failed.');
  expect(await chat.locator('main').innerText()).not.toContain('sk-123');
  expect(await chat.getByRole('button', { name: 'Retry' }).count()).toBe(0);
  await overviewSays('1 reply failed');
});

// This test is last, since Kith leaves a model that is down alone for a while.
test('a model that is down shows in the chat and on the overview', async () => {
  site.kith.model.scripts.reply = () => new Raw(503, { error: { message: 'Down.' } });
  await keepsSaying(await site.open(`/chat/${await site.kith.api.persona()}`), 'The model is not answering.');
  await overviewSays('The model is not answering: 1 reply waiting');
});
