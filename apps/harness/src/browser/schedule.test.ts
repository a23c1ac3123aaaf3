import type { Day, Outlook, Override, Persona } from '@kith/contracts';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { answer, confirm, eventually, press, rowWith, sees, withConsole } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

const SLEEP = { start: '23:00', end: '07:00', activity: 'sleep' };
/** A day far enough ahead that Kith plans nothing for it by itself. */
const DAY = new Date(Date.now() + 21 * 86_400_000).toISOString().slice(0, 10);

test('a day is edited, is not planned over, and is reset', async () => {
  const { api } = site.kith;
  const id = await api.persona({ routine: [SLEEP] });
  const page = await site.open(`/personas/${id}/schedule?day=${DAY}`);
  await press(page, 'Edit day');
  await answer(page, 'Save day');
  expect(await api.all(`/v1/personas/${id}/schedule?from=${DAY}`)).toEqual([]);

  await press(page, 'Edit day');
  await press(page, 'Add block');
  const block = page.getByRole('group', { name: 'Row 2' });
  await block.getByLabel('Activity').selectOption('study');
  await block.getByLabel('Title').fill('Evening class');
  await page.reload();
  await press(page, 'Edit day');
  await answer(page, 'Save day');
  await sees(page, /^Edited$/);
  expect((await api.all<Day>(`/v1/personas/${id}/schedule?from=${DAY}`))[0]?.blocks).toMatchObject([
    { start: '19:00', end: '20:00', title: 'Evening class', mode: 'do_not_disturb' },
    SLEEP,
  ]);

  await press(page, 'Plan with the model');
  await sees(page, 'Edited by hand, and so left alone');
  await press(page, 'Plan');
  await sees(page, 'Nothing was planned');
  await press(page, 'Close');
  expect(await confirm(page, 'Reset day')).toContain('2 blocks');
  await sees(page, /^Usual routine$/);
});

test('a day that a colleague saved meanwhile is not overwritten unasked', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const page = await site.open(`/personas/${id}/schedule?day=${DAY}`);
  await press(page, 'Edit day');
  await press(page, 'Add block');
  await api.put(`/v1/personas/${id}/schedule/${DAY}`, { blocks: [SLEEP] });
  await press(page, 'Save day');
  await sees(page, 'Nothing was saved');
  expect((await api.all<Day>(`/v1/personas/${id}/schedule?from=${DAY}`))[0]?.blocks).toMatchObject([SLEEP]);
});

test('one failed day of seven stays on the page until it is dismissed', async () => {
  const { api, model } = site.kith;
  const id = await api.persona();
  let calls = 0;
  model.scripts.day_plan = ({ prompt }) =>
    prompt.includes('To the coast') && ++calls === 3
      ? new Raw(401, { error: { message: 'No.' } })
      : { blocks: [SLEEP] };
  const page = await site.open(`/personas/${id}/schedule?day=${DAY}`);
  await press(page, 'Plan with the model');
  await page.getByLabel('What to plan').selectOption('week');
  await page.getByLabel('Instruction').fill('To the coast');
  await answer(page, 'Plan');
  await page.reload();
  await eventually(() => page.getByText(/^Planning .* is done/).count()).toBe(6);
  await sees(page.getByRole('alert'), /^Planning .* failed/);
  await press(page, 'Dismiss');
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

test('of two blocks that start together, the timeline shows the one that presence follows', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const blocks = [
    { start: '09:00', end: '12:00', activity: 'errand', title: 'Dentist' },
    { start: '09:00', end: '18:00', activity: 'work', title: 'Shop' },
  ];
  await api.put(`/v1/personas/${id}/schedule/${DAY}`, { blocks });
  const page = await site.open(`/personas/${id}/schedule?day=${DAY}`);
  await sees(rowWith(page, 'Shop'), 'Gives way to another block');
  const bar = page.locator('[aria-pressed=true] .day-bar');
  const { width = 0 } = (await bar.boundingBox()) ?? {};
  for (const hour of [10, 15]) {
    const { current } = await api.get<Outlook>(`/v1/personas/${id}/availability?at=${DAY}T${hour}:00:00Z`);
    await bar.hover({ position: { x: (width * hour) / 24, y: 10 } });
    expect(await bar.locator('span:hover').innerText()).toBe(current.reason);
  }
});

test('the routine is edited', async () => {
  const { api } = site.kith;
  const id = await api.persona({ routine: [{ ...SLEEP, description: 'Snores.' }] });
  const page = await site.open(`/personas/${id}/schedule`);
  await press(page, 'Edit routine');
  await press(page, 'Add block');
  const block = page.getByRole('group', { name: 'Row 2' });
  for (const day of ['Mon', 'Tue', 'Wed', 'Thu', 'Fri']) await block.getByLabel(day, { exact: true }).uncheck();
  await press(page, 'Save routine');
  expect(await answer(page, 'Save routine')).toContain('Days that were edited by hand stay.');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await api.get<Persona>(`/v1/personas/${id}`)).routine).toEqual([
    { ...SLEEP, description: 'Snores.' },
    { start: '19:00', end: '20:00', activity: 'social', days: ['sat', 'sun'] },
  ]);
});

test('an override with no end leaves those booked for later, and each is removed alone', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const path = `/v1/personas/${id}/availability`;
  await api.put(path, {
    mode: 'offline',
    reason: 'holiday',
    from: '2099-01-01T00:00:00Z',
    until: '2099-01-08T00:00:00Z',
  });
  const reasons = async (): Promise<unknown[]> =>
    (await api.all<Override>(`${path}/overrides`)).map(({ reason }) => reason);
  const page = await site.open(`/personas/${id}/schedule`);
  await page.getByLabel('Presence').selectOption('offline');
  await page.getByLabel('Reason').fill('dentist');
  await press(page, 'Add override');
  await page.mouse.move(0, 0);
  await sees(page, 'until removed');
  expect(await reasons()).toEqual(['dentist', 'holiday']);
  expect((await api.get<Outlook>(path)).current.reason).toBe('dentist');

  expect(await confirm(page, 'Remove', rowWith(page, 'dentist'))).toContain('Remove “Offline · dentist”?');
  expect(await reasons()).toEqual(['holiday']);
});
