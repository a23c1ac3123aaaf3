import { LocalServer, Raw } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { answer, confirm, press, sees, withConsole } from './visit.ts';

const site = withConsole();

test('a calendar is linked, shows in the day, fails and is unlinked', async () => {
  let body = `BEGIN:VCALENDAR
BEGIN:VEVENT\nDTSTART:20200101T100000\nDURATION:PT3H\nRRULE:FREQ=DAILY\nSUMMARY:Pottery <b>class\nEND:VEVENT
BEGIN:VEVENT\nEND:VEVENT\nEND:VCALENDAR`;
  const feed = await new LocalServer(() => new Raw(200, body)).start();
  onTestFinished(() => feed.stop());
  const id = await site.kith.api.persona({ routine: [{ start: '09:00', end: '17:00', activity: 'work' }] });
  const page = await site.open(`/personas/${id}/schedule`);
  await press(page, 'Link a calendar');
  await page.getByLabel('Calendar address').fill(`${feed.origin}/s3cret.ics`);
  await answer(page, 'Save calendar');
  await sees(page, /Pottery <b>class From the calendar/);
  await sees(page, /1 that cannot be read/);
  expect(await page.content()).not.toContain('s3cret');

  body = '<html>Sign in</html>';
  await press(page, 'Fetch now');
  await sees(page, /the events from before still hold/);
  await confirm(page, 'Unlink');
  await sees(page, /The schedule can follow a calendar/);
});
