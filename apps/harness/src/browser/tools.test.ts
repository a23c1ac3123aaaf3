import { ToolServer } from '@kith/testkit/tool-server';
import { expect, onTestFinished, test } from 'vitest';
import { answer, press, sees, withConsole } from './visit.ts';

const site = withConsole();

test('a server is attached, and one of its tools is picked and changed', async () => {
  const { api } = site.kith;
  const tool = { description: '<b>Sends</b> mail.' };
  const server = await new ToolServer((mcp) => mcp.registerTool('mail.send', tool, () => ({ content: [] }))).start();
  onTestFinished(() => server.stop());
  const id = await api.persona();

  const servers = await site.open('/operations/tools');
  await press(servers, 'Attach a server');
  await servers.getByLabel('Id', { exact: true }).fill('mail');
  await servers.getByLabel('URL').fill(server.url);
  await servers.getByLabel('Secret headers').fill('X-Key: open:sesame');
  expect(await servers.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain('sesame');
  await answer(servers, 'Save server');
  await press(servers, 'Show tools');
  await sees(servers, '<b>Sends</b> mail.');
  expect(server.arrivals[0]?.headers['x-key']).toBe('open:sesame');

  const page = await site.open(`/personas/${id}/actions`);
  await press(page, 'Pick a tool');
  await answer(page, 'Save action');
  await sees(page, 'Asks the operator');
  await press(page, 'Edit');
  await page.getByLabel('Safe to repeat').check();
  await answer(page, 'Save action');
  await sees(page, /mail\.send of mail · Safe to repeat/);
  expect(await api.all(`/v1/personas/${id}/actions`)).toMatchObject([
    { name: 'mail_send', tool: { server: 'mail', name: 'mail.send' }, approval: 'operator', safeToRepeat: true },
  ]);
});
