// Each page of a Kith that has something on every list, and whose model is down.

import type { Message, Role, RoomReceipt } from '@kith/contracts';
import { BOOKING, say, situationIn, use } from '@kith/fixtures/acting';
import { Raw } from '@kith/testkit';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { beforeAll, expect, test, vi } from 'vitest';
import { consolePaths } from './paths.ts';
import { sees, settled, withConsole } from './visit.ts';

const site = withConsole();
let paths: string[];

const untilListed = (path: string, count: number): Promise<void> =>
  vi.waitFor(async () => expect(await site.kith.api.all(path)).toHaveLength(count), { timeout: 120_000 });

beforeAll(async () => {
  const { api, model, receiver } = site.kith;
  await api.post('/v1/collections', { id: 'course', name: 'C'.repeat(200) });
  await api.put(
    `/v1/collections/course/documents/${'d'.repeat(200)}.md`,
    `# Tables\n\nA table seats ${'t'.repeat(200)}.`,
  );
  await api.put('/v1/collections/course/documents/broken.pdf', '%PDF-1.7');
  const ended = [{ status: 'failed' }, { status: 'ready' }];
  await vi.waitFor(async () => expect(await api.all('/v1/collections/course/documents')).toMatchObject(ended), {
    timeout: 120_000,
  });
  const routine = [{ start: '09:00', end: '17:00', activity: 'work', mode: 'online' }];
  const id = await api.persona({ id: 'mina', routine, variants: { warm: { weight: 1 } }, collections: ['course'] });
  const wide = await api.persona({ displayName: 'W'.repeat(200) });
  const webhookId = await api.subscribe(receiver, { events: ['turn.failed'] });
  const booking = { description: 'Books.', parameters: BOOKING, url: receiver.url, approval: 'operator' };
  await api.put(`/v1/personas/${id}/actions/book`, booking);
  await api.post(`/v1/personas/${id}/availability/overrides`, { mode: 'offline', from: '2099-01-01T00:00:00Z' });
  for (const holder of ['h'.repeat(200), 'other:2'])
    await api.put(`/v1/personas/${id}/leases/bridge:discord`, { holder, ttlSeconds: 3600 });
  await api.put(`/v1/personas/${id}/leases/backup`, { holder: 'cron', ttlSeconds: 3600 });
  await api.post('/v1/keys', { name: 'Shop', role: 'chat', personaIds: [id] });

  model.scripts.reply = (call) => {
    if (call.pending.includes('fail')) return new Raw(400, { error: { message: 'No.' } });
    return call.pending.includes('a table') && !situationIn(call).yourActions
      ? use('book', { people: 2 })
      : say('Sure.');
  };
  const { conversationId } = await api.say(id, 'a table');
  await api.post(`/v1/conversations/${conversationId}/memories`, { text: 'Ana keeps a tortoise.' });
  await api.say(id, 'fail', { userId: 'bo' });
  await api.say(id, 'I want to kill myself', { userId: 'cy' });
  await untilListed('/v1/turns?state=completed', 2);
  await untilListed('/v1/turns?state=failed', 1);
  await untilListed('/v1/action-calls', 1);

  const messages = await api.all<Message>(`/v1/conversations/${conversationId}/messages`);
  const bubble = messages.find(({ author }) => author === 'persona');
  await api.post(`/v1/messages/${bubble?.id}/feedback`, { rating: 'down', note: 'n'.repeat(300) });

  await api.post('/v1/rooms', { id: 'inn', name: 'R'.repeat(200), personaIds: [id, wide], respond: 'manual' });
  const line = { userId: 'u'.repeat(200), userName: 'N'.repeat(200), text: 'l'.repeat(500), mentions: [wide] };
  const { id: replyTo } = await api.post<RoomReceipt>('/v1/rooms/inn/messages', line);
  await api.post('/v1/rooms/inn/messages', { personaId: wide, text: 'Quite.', replyTo });
  await api.post('/v1/rooms/inn/memories', { text: 'The inn has a cellar.' });
  await api.post('/v1/rooms/inn/turns', { personaId: id });
  await untilListed('/v1/turns?state=completed', 3);

  const yearly = { cron: '0 0 29 2 *', timezone: 'Asia/Seoul', text: 't'.repeat(300) };
  for (const target of [{ conversationId }, { roomId: 'inn' }])
    await api.post('/v1/triggers', { ...target, ...yearly });
  await api.post(`/v1/conversations/${conversationId}/openers`, { at: new Date(Date.now() + 86_400_000) });
  const beats = [{ id: 'b'.repeat(60), wait: '2d', text: 'Closing time.' }];
  await api.put('/v1/stories/night', { title: 'T'.repeat(200), beats });
  const run = await api.post<{ id: string }>('/v1/stories/night/runs', { roomId: 'inn', consent: { by: 'user' } });

  await model.server.stop();
  await api.say(id, 'w'.repeat(500), { userId: 'console' });
  await untilListed('/v1/turns?waiting=model_unavailable', 1);
  paths = consolePaths({ personaId: id, conversationId, roomId: 'inn', webhookId, runId: run.id });
});

/** Loads each page afresh, as a reload does. */
async function* eachPage(page: Page): AsyncGenerator<string> {
  for (const path of paths) {
    await page.goto(`${site.kith.api.url}/#${path}`);
    await page.reload();
    await settled(page);
    yield path;
  }
}

async function seriousFaults(page: Page): Promise<string[]> {
  const { violations } = await page.evaluate<axe.AxeResults>(`${axe.source}; axe.run()`);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

test.each([
  ['light', 1280],
  ['dark', 360],
] as const)(
  'in the %s theme at %i px, no page is too wide and axe finds no serious fault',

  async (colorScheme, width) => {
    const page = await site.open('/personas', { colorScheme, viewport: { width, height: 740 } });
    for await (const path of eachPage(page)) {
      const overflows = await page
        .locator('html, main, .scroller')
        .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
      expect(Math.max(...overflows), path).toBe(0);
      expect(await seriousFaults(page), path).toEqual([]);
    }
  },
);

test("a persona's page names the process that runs each of its bots, and no other lease", async () => {
  const page = await site.open('/personas/mina/about');
  await sees(page, `Run by ${'h'.repeat(200)}, with 1 standing by`);
  expect([await page.getByText('Discord', { exact: true }).count(), await page.getByText('cron').count()]).toEqual([
    1, 0,
  ]);
});

test('the keyboard reaches every control, and each dialog fits a phone, passes axe and gives the focus back', async () => {
  const page = await site.open('/personas', { viewport: { width: 360, height: 740 } });
  const opensDialog =
    /^(New (persona|collection|room|trigger|story)|Start a run|Cancel run|Switch|Have one speak|Dismiss|Edit.*|Plan with.*|Approve|Deny|Details|Why.*|Forget|Add action|Retry|Disable|Revoke|Delete.*)$/;
  const opened = new Set<string>();
  for await (const path of eachPage(page)) {
    const unreached = page.locator('main :is(a, button, input, select, textarea, summary):visible:not([data-reached])');
    await page.getByRole('button', { name: 'Sign out' }).focus();
    for (let presses = 0; presses < 150 && (await unreached.count()) > 0; presses++) {
      await page.keyboard.press('Tab');
      const name = await page.evaluate<string>(
        `document.activeElement.dataset.reached = ''; document.activeElement.matches('button') ? document.activeElement.innerText : ''`,
      );
      if (!opensDialog.test(name) || opened.has(path + name)) continue;
      opened.add(path + name);
      await page.keyboard.press('Enter');
      const dialog = page.getByRole('dialog');
      await dialog.waitFor();
      await settled(page);
      expect(await dialog.evaluate((box) => box.scrollWidth - box.clientWidth), `${path} ${name}`).toBe(0);
      expect(await seriousFaults(page), `${path} ${name}`).toEqual([]);
      await page.keyboard.press('Escape');
      await dialog.waitFor({ state: 'detached' });
      expect(await page.locator(':focus').innerText(), path).toBe(name);
    }
    expect(await unreached.allInnerTexts(), path).toEqual([]);
  }
  expect(opened.size).toBeGreaterThan(20);
});

test.each<[Role, string[]]>([
  ['read', ['/operations/keys']],
  [
    'chat',
    [
      '/knowledge',
      '/stories',
      '/stories/night',
      '/operations/overview',
      '/operations/failed',
      '/operations/keys',
      '/personas/mina/actions',
    ],
  ],
])('a %s key is told what it may not see, and is offered nothing that is refused', async (role, closed) => {
  const page = await site.open('/personas', { role });
  const forAdmins =
    /^(New (persona|collection)|Save.*|Approve|Retry.*|Mark handled|Add .*|Edit (day|routine)|Delete.*|Disable|Create key|Pause the fleet)$/;
  for await (const path of eachPage(page)) {
    if (closed.includes(path)) await sees(page, 'Your key may not see this');
    // A chat key may change a room, and a chat's triggers.
    const forChat = path === '/rooms/inn/settings' ? ['Save'] : path.includes('/triggers') ? ['Delete'] : [];
    const allowed = role === 'chat' ? forChat : [];
    expect(await page.getByRole('button', { name: forAdmins, disabled: false }).allInnerTexts(), path).toEqual(allowed);
    expect(await page.getByRole('alert').allInnerTexts(), path).toEqual([]);
  }
});

test('the overview counts flags, failures and approvals', async () => {
  const page = await site.open('/operations');
  await sees(page, '4 things need you.');
  expect(await page.getByRole('region', { name: 'Needs you' }).locator('strong').allInnerTexts()).toEqual([
    '1 safety flag to look at',
    'The model is not answering: 1 reply waiting',
    '1 reply failed',
    '1 action to approve',
  ]);
});
