import type { Conversation, Message } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { confirm, eventually, press, sees, withConsole, write } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

const open = (personaId: string, userId = 'console'): Promise<Conversation> =>
  site.kith.api.post('/v1/conversations', { personaId, userId });

test('a key that the operator set is not printed, and the page asks for it', async () => {
  expect(site.kith.output).toContain('Console');
  expect(site.kith.output).not.toContain(TEST_KEY);
  const page = await site.open('/personas');
  await press(page, 'Sign out');
  await page.getByLabel('API key').fill('not-the-key');
  await page.keyboard.press('Enter');
  await sees(page, 'Kith does not accept this key.');
  await page.getByLabel('API key').fill(TEST_KEY);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Fleet' }).waitFor();
});

test('the files come with a strict policy, and only the built ones are served', async () => {
  const { api } = site.kith;
  const policy = (await api.raw('GET', '/')).headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toContain('unsafe');
  for (const path of ['/assets/missing.js', '/assets/..%2F..%2Fcli.js'])
    expect((await api.raw('GET', path)).status).toBe(404);
});

test('a reply explains itself with the chat that it read, in plain words, and the panel gives the focus back', async () => {
  const id = await site.kith.api.persona();
  await site.kith.api.post(`/v1/conversations/${(await open(id)).id}/memories`, { text: 'They keep bees.' });
  const page = await site.open(`/chat/${id}`);
  await write(page, 'Good morning');
  await sees(page, 're: Good morning');
  await write(page, 'How are my bees?');
  await sees(page, 're: How are my bees?');
  await press(page, 'Why this reply?');
  const panel = page.getByRole('dialog');
  await panel.getByText('Sent bubble 1').waitFor();
  expect(await panel.getByRole('list', { name: 'Memories used' }).innerText()).toContain('They keep bees.');
  expect(await panel.getByRole('list', { name: 'Chat that it read' }).locator('.prose').allInnerTexts()).toEqual([
    'Good morning',
    're: Good morning',
    'How are my bees?',
  ]);
  expect(await panel.locator('.figures').innerText()).toMatch(
    /Tokens in\s+100\s+Tokens out\s+20\s+Cost\s+No price set/,
  );
  expect(await panel.innerText()).not.toMatch(/[{}]|mandatory|contextual|turn\./);
  expect((await panel.locator('pre').allTextContents()).join()).toContain('How are my bees?');
  await page.keyboard.press('Escape');
  await panel.waitFor({ state: 'detached' });
  expect(await page.locator(':focus').innerText()).toBe('Why this reply?');
});

test('the panel stays open while the rest of its reply comes, and after a reload', async () => {
  const { api, model } = site.kith;
  const id = await api.persona({ pace: 'brisk' });
  model.scripts.reply = () => ({ messages: ['First.', 'And here is a second one, which takes a while to type.'] });
  const page = await site.open(`/chat/${id}`);
  await write(page, 'hello');
  await page.getByRole('button', { name: 'Why this reply?' }).dblclick();
  await sees(page.getByRole('log'), 'a second one');
  await sees(page.getByRole('dialog'), 'Sent bubble 2');
  await page.reload();
  await sees(page.getByRole('dialog'), 'Sent bubble 2');
});

test('markup in a name or a message shows as text', async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const id = await site.kith.api.persona({ id: 'a/b?c#<d>%2F', displayName: markup });
  const page = await site.open(`/chat/${encodeURIComponent(id)}`);
  await write(page, markup);
  await sees(page, `re: ${markup}`);
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toContain(markup);
  expect(await page.locator('main :is(img, b)').count()).toBe(0);
  for (const link of ['Profile', 'Fleet']) {
    await page.getByRole('link', { name: link }).click();
    await page
      .locator(link === 'Fleet' ? '.personas' : '.profile')
      .getByText(markup)
      .waitFor();
    expect(await page.locator('main :is(img, b)').count()).toBe(0);
  }
});

test('a failed reply can be retried from the chat', async () => {
  site.kith.model.scripts.reply = () => new Raw(400, { error: { message: 'No.' } });
  const page = await site.open(`/chat/${await site.kith.api.persona()}`);
  await write(page, 'hello');
  await sees(page, 'The reply failed.');
  site.kith.model.reset();
  await confirm(page, 'Retry');
  await sees(page, 're: hello');
});

test('the operator pages back without a jump, and a message sent from there comes into view', async () => {
  const { api } = site.kith;
  const { id } = await open(await api.persona(), 'ana');
  const texts = Array.from({ length: 110 }, (_, index) => `line ${index}`);
  const messages = texts.map((text, index) => ({
    text,
    author: 'user',
    at: new Date(1e12 + index * 1000).toISOString(),
  }));
  await api.post(`/v1/conversations/${id}/history`, { messages });
  const page = await site.open(`/conversations/${id}`);
  const earlier = page.getByRole('button', { name: 'Show earlier messages' });
  const place = (): Promise<number | undefined> =>
    page
      .getByText('line 60', { exact: true })
      .boundingBox()
      .then((box) => box?.y);
  await earlier.scrollIntoViewIfNeeded();
  const before = await place();
  await earlier.click();
  await sees(page, 'line 10');
  expect(await place()).toBeCloseTo(before ?? Number.NaN, -1);
  expect(await page.locator('.message > p').allInnerTexts()).toEqual(texts.slice(10));
  await write(page, 'A person here.');
  await sees(page, 'Operator ·');
  const sent = await page.getByText('A person here.').boundingBox();
  expect(sent?.y).toBeLessThan(page.viewportSize()?.height ?? 0);
  expect(await page.getByText('line 10', { exact: true }).count()).toBe(1);
  const stored = await api.all<Message>(`/v1/conversations/${id}/messages`);
  expect(stored.at(-1)).toMatchObject({ author: 'operator', text: 'A person here.' });
});

test('after an outage the chat has no gap and no repeat, and an unsent message can be sent again', async () => {
  const { kith } = site;
  const personaId = await kith.api.persona();
  const page = await site.open(`/chat/${personaId}`);
  await write(page, 'one');
  await sees(page, 're: one');

  // The page stays cut off after the restart, so that something is said behind its back.
  await page.route('**/v1/**', (route) => route.abort());
  await kith.end('SIGTERM');
  await sees(page, 'Reconnecting');
  await write(page, 'two');
  await sees(page, 'Not sent.');
  await kith.start();
  await kith.api.post(`/v1/conversations/${(await open(personaId)).id}/messages`, {
    author: 'persona',
    text: 'meanwhile',
  });
  await page.unrouteAll();

  await page.getByRole('log').getByText('meanwhile').waitFor();
  await press(page, 'Send again');
  await sees(page, 're: two');
  expect(await page.locator('.message > p').allInnerTexts()).toEqual(['one', 're: one', 'meanwhile', 'two', 're: two']);
});

test('a draft and an unsent message outlast leaving and a reload, and a refused one is edited or discarded', async () => {
  const page = await site.open(`/chat/${await site.kith.api.persona()}`);
  const box = page.getByRole('textbox');
  const tooLong = 'x'.repeat(16_001);
  await write(page, tooLong);
  await sees(page, /Not sent\. Text: /);
  await box.fill('half a thought');
  await page.getByRole('link', { name: 'Profile' }).click();
  await page.goBack();
  await sees(page, /Not sent\. Text: /);
  await page.reload();
  await sees(page, 'Not sent.');
  expect(await box.inputValue()).toBe('half a thought');

  await press(page, 'Edit');
  expect(await box.inputValue()).toBe(`${tooLong}\nhalf a thought`);
  await box.press('Enter');
  await press(page, 'Discard');
  await write(page, 'short');
  await sees(page, 're: short');
  expect(await page.locator('.message > p').allInnerTexts()).toEqual(['short', 're: short']);
});

test('an attachment shows as it arrives', async () => {
  const personaId = await site.kith.api.persona();
  const page = await site.open(`/conversations/${(await open(personaId, 'ana')).id}`);
  await sees(page, 'Say hello');
  await site.kith.api.say(personaId, 'look', { attachments: [{ type: 'image', description: 'a red kite' }] });
  await sees(page, '[a red kite]');
});

test('a deleted conversation says so, and leads to a new one', async () => {
  const personaId = await site.kith.api.persona();
  const page = await site.open(`/chat/${personaId}`);
  await write(page, 'before');
  await sees(page, 're: before');
  await site.kith.api.delete(`/v1/conversations/${(await open(personaId)).id}`);
  await sees(page, 'This conversation has been deleted');
  await press(page, 'Start a new chat');
  await write(page, 'after');
  await eventually(() => page.locator('.message > p').allInnerTexts()).toEqual(['after', 're: after']);
});

test('a read key is led to the chats that it can read', async () => {
  const personaId = await site.kith.api.persona();
  await site.kith.api.say(personaId, 'hello');
  const page = await site.open(`/chat/${personaId}`, { role: 'read' });
  await page.getByRole('link', { name: "Read this persona's conversations" }).click();
  await page.getByRole('link', { name: 'ana' }).click();
  await sees(page.getByRole('log'), 're: hello');
  await sees(page, 'Your key can read this chat, but not write in it.');
  expect(await page.getByRole('textbox').count()).toBe(0);
});
