import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { answer, confirm, press, rowWith, sees, withConsole } from './visit.ts';

const site = withConsole();

const STORY = `beats:
  - { id: hello, text: Hello. }
  - { id: toll, after: hello, action: pay }
  - { id: broke, after: toll, when: { status: toll, is: denied }, text: No money. }
  - { id: later, after: toll, wait: 2d, text: Bye. }
`;

test('a story is written, mended, started, approved, watched, cancelled and deleted', async () => {
  const { api, receiver } = site.kith;
  const personaId = await api.persona();
  const pay = { description: 'Pays.', url: receiver.url, approval: 'operator' };
  receiver.secret = (await api.put(`/v1/personas/${personaId}/actions/pay`, pay)).secret;
  receiver.respond = () => new Raw(200, '<b>paid</b>');

  const page = await site.open('/stories');
  await press(page, 'New story');
  await page.getByLabel('Id').fill('gate');
  await page.getByLabel('YAML').fill(STORY.replace('after: hello', 'after: helo'));
  await press(page, 'Create');
  await sees(page, 'beats.1.after: There is no beat "helo"');
  await page.getByLabel('YAML').fill(STORY);
  await answer(page, 'Create');
  await sees(page, /4 beats · Version 1/);
  await page.getByLabel('YAML').fill(`title: The gate\n${await page.getByLabel('YAML').inputValue()}`);
  await press(page, 'Save');
  await sees(page, /gate · 4 beats · Version 2/);

  await press(page, 'Start a run');
  await page.getByLabel('Persona id').fill(personaId);
  await answer(page, 'Start');
  await sees(rowWith(page, /^toll/), /Waits for an approval until/);
  await sees(rowWith(page, /^later/), 'Comes after toll');
  await confirm(page, 'Approve');
  await sees(rowWith(page, /^toll/), 'Succeeded · <b>paid</b>');
  await sees(rowWith(page, /^broke/), 'Its condition did not hold');
  await sees(rowWith(page, /^later/), /Waits until/);
  await press(rowWith(page, /^toll/), 'Details');
  await page.getByRole('list', { name: 'Timeline' }).waitFor();
  await page.keyboard.press('Escape');

  await confirm(page, 'Cancel run');
  await sees(rowWith(page, /^later/), 'Cancelled');
  await page.getByRole('link', { name: 'gate', exact: true }).click();
  await confirm(page, 'Delete');
  await sees(page, 'No stories');
  expect(await rowWith(page, 'Run of gate').innerText()).toContain('Cancelled');
});
