import type { ShownTrigger } from '@kith/contracts';
import { expect, test } from 'vitest';
import { answer, confirm, press, sees, withConsole } from './visit.ts';

const site = withConsole();

test("a chat's trigger is made, edited, paused and deleted, and its planned opener is called off", async () => {
  const { api } = site.kith;
  const personaId = await api.persona();
  const { id } = await api.post<{ id: string }>('/v1/conversations', { personaId, userId: 'ana' });
  await api.post(`/v1/conversations/${id}/openers`, { at: new Date(Date.now() + 86_400_000) });
  const stored = (): Promise<ShownTrigger[]> => api.all('/v1/triggers');

  const page = await site.open(`/conversations/${id}`);
  await press(page, 'Details');
  await page.getByRole('link', { name: 'Triggers and planned turns' }).click();
  await press(page, 'New trigger');
  await page.getByLabel('Cron').fill('61 18 * * *');
  await page.getByLabel('Time zone').fill('Asia/Seoul');
  await page.getByLabel('Instruction').fill('Ask about <b>homework</b>.');
  await page.getByLabel('Asked for by').selectOption('guardian');
  await press(page, 'Save trigger');
  await page.getByRole('alert').getByText(/cron/i).waitFor();
  await page.getByLabel('Cron').fill('0 18 29 2 *');
  await answer(page, 'Save trigger');
  await sees(page, 'Ask about <b>homework</b>.');
  await sees(page, /(6:00\sPM|18:00) in Asia\/Seoul/);
  const [{ consent }] = (await stored()) as [ShownTrigger];
  expect(consent).toMatchObject({ by: 'guardian' });

  await press(page, 'Edit');
  await page.getByLabel('When').selectOption('silence');
  await page.getByLabel('What it does').selectOption('digest');
  await press(page, 'Save trigger');
  await sees(page, 'A digest');
  await press(page, 'Pause');
  await page.getByRole('button', { name: 'Resume' }).waitFor();
  expect(await stored()).toMatchObject([
    { cron: null, afterSilenceSeconds: 72 * 3600, instruction: null, digest: {}, paused: true, consent },
  ]);

  await confirm(page, 'Call off');
  await page.getByRole('region', { name: 'Planned turns' }).waitFor({ state: 'detached' });
  await confirm(page, 'Delete');
  expect(await stored()).toEqual([]);
});
