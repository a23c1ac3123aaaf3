import { BOOKING, say, use } from '@kith/fixtures/acting';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { confirm, press, sees, withConsole, write } from './visit.ts';

const site = withConsole();

test('an action is added, asked for in the chat, approved, and traced', async () => {
  const { api, model, receiver } = site.kith;
  const id = await api.persona();
  const page = await site.open(`/personas/${id}/actions`);
  await press(page, 'Turn on');
  await page.getByRole('button', { name: 'Turn off' }).waitFor();
  await press(page, 'Add action');
  await page.getByLabel('Name').fill('book');
  await page.getByLabel('Description').fill('Books a table.');
  await page.getByLabel('URL').fill(receiver.url);
  await page.getByLabel('Needs a yes from').selectOption('operator');
  await page.getByLabel('Arguments').fill('{');
  await press(page, 'Save action');
  await sees(page, 'The schema is not valid JSON');
  await page.getByLabel('Arguments').fill(JSON.stringify(BOOKING));
  await press(page, 'Save action');
  receiver.secret = await page.getByLabel('Signing secret').inputValue();
  await press(page, 'Close');
  expect((await api.all(`/v1/personas/${id}/actions`)).map(({ name }) => name)).toEqual(['book', 'hand_off']);

  const answers = [use('book', { people: 2 }), say('I have asked.'), say('All set.')];
  model.scripts.reply = () => answers.shift();
  receiver.respond = () => new Raw(200, '<b>table 7</b>');
  await page.getByRole('link', { name: 'Chat', exact: true }).last().click();
  await write(page, 'a table for two');
  await sees(page, 'I have asked.');
  await press(page, 'Approve');
  await sees(page, 'All set.');

  const calls = await site.open('/operations/actions');
  await sees(calls, /Decided by root · <b>table 7<\/b>/);
  await press(calls, 'Trace');
  await sees(calls, 'book: succeeded');
  expect(await calls.getByRole('list', { name: 'Timeline' }).innerText()).toMatch(
    /book: requested.*people.*book: approved/s,
  );

  const settings = await site.open(`/personas/${id}/actions`);
  await confirm(settings, 'Remove');
  await sees(settings, 'No actions');
});
