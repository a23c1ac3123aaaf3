import type { Memory } from '@kith/contracts';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { answer, confirm, eventually, press, rowWith, sees, withConsole } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

test("a user's memories are added, superseded, searched and forgotten", async () => {
  const { api, model } = site.kith;
  const id = await api.persona();
  const { conversationId } = await api.say(id, 'I moved to Porto.');
  const page = await site.open(`/personas/${id}/conversations`);
  await page.getByRole('region', { name: 'Conversations' }).getByRole('link', { name: 'Memories' }).click();
  await page.mouse.move(0, 0);
  await page.getByLabel('New fact').fill('Ana keeps a tortoise.');
  await press(page, 'Remember');
  await sees(page, 'Ana keeps a tortoise.');
  await api.post(`/v1/conversations/${conversationId}/memories`, {
    text: 'Ana lives in Oslo.',
    at: '2020-01-01T00:00:00Z',
  });

  model.scripts.memory_extraction = ({ prompt }) => {
    const idOf = (words: string): string | undefined =>
      prompt
        .split('\n')
        .find((line) => line.includes(words))
        ?.match(/"id":"(\w+)"/)?.[1];
    return { facts: [{ text: 'Ana moved to Porto.', sources: [idOf('Porto')], supersedes: idOf('Oslo') }] };
  };
  await confirm(page, 'Learn now');
  await sees(page, 'Learning from the chat is done.');
  await sees(page, 'now: Ana moved to Porto.');
  expect(await page.locator('s').innerText()).toBe('Ana lives in Oslo.');

  await page.getByRole('searchbox').fill('tortoise');
  await page.locator('s').waitFor({ state: 'detached' });
  await confirm(page, 'Forget', rowWith(page, 'tortoise'));
  const left = await api.all<Memory>(`/v1/conversations/${conversationId}/memories`);
  expect(left.map(({ text }) => text)).toEqual(['Ana moved to Porto.']);
});

test('a fact is pinned and edited later, and forgetting it says what else goes', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const { conversationId } = await api.say(id, 'My tortoise is called Basil.');
  const path = `/v1/conversations/${conversationId}/memories`;
  await eventually(() => api.bubbles(conversationId)).toHaveLength(1);
  await api.post(path, { text: 'The tortoise is called Rosemary.' });
  const page = await site.open(`/personas/${id}/memories/${conversationId}`);
  await press(page, 'Pin');
  await sees(page, /^Pinned$/);
  await press(page, 'Edit');
  await page.getByRole('dialog').getByLabel('Fact').fill('The tortoise is called Basil.');
  await answer(page, 'Save fact');
  expect(await api.all<Memory>(path)).toMatchObject([{ text: 'The tortoise is called Basil.', pinned: true }]);

  await press(page, 'Forget');
  await sees(page.getByRole('list', { name: 'Facts that are deleted' }), 'The tortoise is called Basil.');
  await sees(page.getByRole('list', { name: 'Messages that are hidden' }), 'My tortoise is called Basil.');
  await press(page, 'Cancel');
  expect(await api.all<Memory>(path)).toHaveLength(1);
});

test('a fact is added with keys, which are shown and edited, and it is disabled', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const stored = async (): Promise<Memory | undefined> =>
    (await api.all<Memory>(`/v1/personas/${id}/memories`)).find(({ text }) => text.includes('rubies'));
  const page = await site.open(`/personas/${id}/memories`);
  await page.getByLabel('New fact').fill('The rubies lie under a barrel.');
  await page.getByLabel('Keys', { exact: true }).fill('cellar\n/vaults{1,2}/i\n');
  await press(page, 'Remember');
  await sees(page, 'keys: cellar, /vaults{1,2}/i');

  await press(rowWith(page, 'rubies'), 'Edit');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Keys', { exact: true }).fill('crypt');
  await dialog.getByLabel('Secondary keys').fill('guard');
  await dialog.getByLabel('It needs that').selectOption('not_any');
  await dialog.getByLabel('Disabled').check();
  await answer(page, 'Save fact');
  await sees(page, /^Disabled$/);
  expect(await stored()).toMatchObject({
    keys: ['crypt'],
    secondaryKeys: ['guard'],
    secondaryLogic: 'not_any',
    disabled: true,
  });
});

test('learning that failed says so after a reload and to a colleague, until it is dismissed', async () => {
  const { api, model } = site.kith;
  const id = await api.persona();
  const { conversationId } = await api.say(id, 'I moved to Porto.');
  await eventually(() => api.bubbles(conversationId)).toHaveLength(1);
  model.scripts.memory_extraction = () => new Raw(401, { error: { message: 'Bad key.' } });
  const page = await site.open(`/personas/${id}/memories/${conversationId}`);
  await confirm(page, 'Learn now');
  await page.reload();
  await sees(page, 'Learning from the chat failed.');
  await sees(await site.open(`/personas/${id}/memories/${conversationId}`), 'Learning from the chat failed.');
  await press(page, 'Dismiss');
  await page.getByText('Learning from the chat failed.').waitFor({ state: 'detached' });
});

test("the page says that memory is off, and shows no other persona's conversation", async () => {
  const { api } = site.kith;
  const [id, other] = [await api.persona({ memory: 'off' }), await api.persona()];
  const { conversationId } = await api.say(other, 'hello');
  await api.post(`/v1/conversations/${conversationId}/memories`, { text: 'Ana keeps a tortoise.' });
  const page = await site.open(`/personas/${id}/memories/${conversationId}`);
  await sees(page, 'Memory is off.');
  await sees(page, "This conversation is another persona's");
  expect(await page.getByText('tortoise').count()).toBe(0);
  await page.getByRole('link', { name: 'Open its memories there' }).click();
  await sees(page, 'Ana keeps a tortoise.');
});
