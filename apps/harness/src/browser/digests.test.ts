import { echoDigest } from '@kith/fixtures/digests';
import { MailServer } from '@kith/testkit';
import { afterAll, test } from 'vitest';
import { press, sees, withConsole } from './visit.ts';

const smtp = await MailServer.start();
afterAll(() => smtp.stop());
const site = withConsole({ config: () => smtp.settings });

test("a room's digest is mailed and shown as text, and its link unsubscribes", async () => {
  const { api, model } = site.kith;
  model.scripts.digest = echoDigest;
  await api.post('/v1/rooms', { id: 'inn', personaIds: [await api.persona()], respond: 'manual' });
  await api.post('/v1/rooms/inn/messages', { userId: 'ana', text: 'We found the <b>key</b>.' });
  const digest = { emails: ['pat@example.com'] };
  await api.post('/v1/triggers', { roomId: 'inn', at: new Date(Date.now() + 2000).toISOString(), digest });
  const { parsed } = await smtp.mails.find(() => true);

  const page = await site.open('/rooms/inn/digests');
  await sees(page.locator('main'), 'We found the <b>key</b>.');
  await sees(page.locator('main'), 'sent pat@example.com');
  await page.goto(`${api.url}${/\/unsubscribe\/\w+/.exec(parsed.text ?? '')}`);
  await press(page, 'Unsubscribe');
  await sees(page.locator('main'), 'You are unsubscribed');
  await press(page, 'Subscribe again');
  await sees(page.locator('main'), 'You get digests of this chat');
});
