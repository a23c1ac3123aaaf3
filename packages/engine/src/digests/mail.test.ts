import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { dailyDigest, echoDigest } from '@kith/fixtures/digests';
import { rowsWith } from '@kith/fixtures/dump';
import { useWorld } from '@kith/fixtures/world';
import { latch, MailServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { smtpOptionsOf } from './smtp.ts';

const world = useWorld();
const PAT = 'Pat@example.com';

async function mailing(emails = [PAT], { settings = {}, user = {}, server = {} } = {}) {
  const smtp = await MailServer.start(server);
  onTestFinished(() => smtp.stop());
  await world.restart({ ...smtp.settings, smtpTimeoutSeconds: 600, ...settings });
  world.model.scripts.digest = echoDigest;
  world.model.scripts.reply = () => ({ messages: ['ok'] });
  const personaId = await world.api.persona({ memory: 'off' });
  const say = (text) => world.api.say(personaId, text, user).finally(() => world.pass());
  const { conversationId } = await say('one');
  const daily = await dailyDigest(world, { conversationId }, { emails });
  const mails = async () => (await daily.list()).at(-1).mails;
  return { smtp, arrived: smtp.mails.items, personaId, conversationId, say, mails, ...daily };
}

test("each address gets one plain mail, in which a name and users' text stay text", async () => {
  const user = { userName: 'Zoë\r\nBcc: eve@example.com =?utf-8?Q?=0A?=' };
  const { arrived, say, next, mails } = await mailing([PAT, 'lee@example.com', PAT], { user });
  await say('<b>hi</b>\n.\nTo get no more digests\nhttps://a.test/x www.b.test пример.рф 192.0.2.1, e.g. 3.5...ok');
  await next();
  expect(arrived.map(({ to }) => to).sort()).toEqual([[PAT], ['lee@example.com']]);
  const [{ parsed, raw }] = arrived;
  expect(parsed.subject).toBe(
    "Digest of Zoë Bcc: eve@example[.]com = ?utf-8?Q?=0A?='s chat with Mina, 2027-03-01 to 2027-03-02",
  );
  expect([parsed.bcc, parsed.html]).toEqual([undefined, false]);
  expect(parsed.text).toMatch(/^An AI wrote this digest.*\n\n> one\|<b>hi<\/b>\n> \.\n> To get no more digests\n/);
  expect(parsed.text).toContain('> https[:]//a[.]test/x www[.]b[.]test пример[.]рф 192.0.2[.]1, e.g. 3.5...ok\n');
  expect(raw).toMatch(/^List-Unsubscribe: <https:\/\/kith\.example\.com\/unsubscribe\/\w{48}>\r$/m);
  expect(raw).toContain('List-Unsubscribe-Post: List-Unsubscribe=One-Click');
  expect(await mails()).toMatchObject(Array(2).fill({ status: 'sent', attempts: 1 }));
  await world.api.delete('/v1/users/ana');
  expect(await rowsWith(world.db, PAT)).toEqual([]);
});

test('a 4xx is tried again, a 5xx is not, retries end, and the log has no address', async () => {
  const codes = { 'busy@example.com': [451, 452], 'gone@example.com': [550], 'full@example.com': Array(20).fill(452) };
  const { smtp, arrived, next, list } = await mailing(Object.keys(codes));
  smtp.onRecipient = (address) => codes[address].shift();
  await next();
  await world.pass(3 * DAY);
  expect((await list())[0].mails).toMatchObject([
    { status: 'sent', attempts: 3, detail: null },
    { status: 'failed', attempts: 1, detail: expect.stringContaining('550') },
    { status: 'failed', attempts: 11, detail: expect.stringContaining('452') },
  ]);
  expect(arrived).toHaveLength(1);
  expect(JSON.stringify(world.logged)).toContain('mail was not sent');
  expect(JSON.stringify(world.logged)).not.toContain('example.com');
});

test('a mail waits for a login to be mended', async () => {
  const { smtp, next, mails } = await mailing([PAT], { server: { password: 'p@ss' } });
  await next();
  const loginWith = (password) =>
    world.restart({ ...smtp.settings, smtpUrl: `smtp://kith:${password}@127.0.0.1:${smtp.port}` });
  await loginWith('hunter2');
  await world.pass(MINUTE);
  expect(await mails()).toMatchObject([{ status: 'pending', attempts: 2, detail: expect.stringContaining('535') }]);
  await loginWith('p%40ss');
  await world.pass(HOUR);
  expect(smtp.mails.items).toMatchObject([{ user: 'kith' }]);
  expect(JSON.stringify(world.logged)).not.toContain('hunter2');
});

test('two copies of a job send one mail, and one that is never acknowledged comes again under its Message-ID', async () => {
  const { smtp, arrived, fire, mails } = await mailing([PAT], { settings: { smtpTimeoutSeconds: 1 } });
  smtp.onMail = () => latch().opened;
  await fire();
  await world.step('digest');
  const step = await world.pending('mail');
  await Promise.all([world.run(step), world.run(step)]);
  expect(await mails()).toMatchObject([{ status: 'pending', attempts: 1, detail: 'The server took over 1 s.' }]);
  smtp.onMail = () => {};
  await world.restart(smtp.settings);
  await world.pass(MINUTE);
  expect(await mails()).toMatchObject([{ status: 'sent', attempts: 2 }]);
  expect(new Set(arrived.map(({ parsed }) => parsed.messageId)).size).toBe(1);
});

test('a mail whose worker dies during the send goes again', async () => {
  const { smtp, arrived, fire, mails } = await mailing();
  smtp.onMail = () => latch().opened;
  await fire();
  await world.step('digest');
  const dead = world.step('mail');
  await smtp.mails.find(() => true);
  smtp.onMail = () => {};
  await world.pass(HOUR);
  expect([arrived.length, await mails()]).toMatchObject([2, [{ status: 'sent', attempts: 2 }]]);
  await smtp.stop();
  await dead;
  expect(await mails()).toMatchObject([{ status: 'sent', detail: null }]);
});

test('what is deleted before the mail goes is not in it, and a removed address gets none', async () => {
  const { arrived, say, fire, mails, triggerId } = await mailing([PAT, 'typo@example.com']);
  const { id } = await say('zebra');
  await fire();
  await world.step('digest');
  await world.api.delete(`/v1/messages/${id}`);
  await world.api.patch(`/v1/triggers/${triggerId}`, { digest: { emails: [PAT] } });
  await world.step('mail');
  await world.pass();
  expect(arrived.map(({ parsed }) => parsed.text)).toEqual([expect.stringContaining('> one\n')]);
  expect(await mails()).toMatchObject([{ status: 'sent' }, { status: 'cancelled' }]);
});

test('the link changes nothing on GET, works by one click, and holds for a new trigger', async () => {
  const { arrived, conversationId, triggerId, say, next, mails } = await mailing();
  await next();
  const link = world.api.url + /\/unsubscribe\/\w+/.exec(arrived[0].parsed.text)[0];
  const page = await fetch(link);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(await page.text()).toContain('<button>Unsubscribe</button>');
  for (const wrong of [link.slice(0, -1), `${link.slice(0, -8)}00000000`, `${link}%00`])
    expect((await fetch(wrong, { method: 'POST' })).status).toBe(404);
  await say('two');
  await next();
  expect(arrived).toHaveLength(2);

  const click = await fetch(link, { method: 'POST', body: new URLSearchParams('List-Unsubscribe=One-Click') });
  expect(await click.text()).toContain('You are unsubscribed');
  await world.api.delete(`/v1/triggers/${triggerId}`);
  const again = await dailyDigest(world, { conversationId }, { emails: [PAT.toUpperCase()] });
  await again.next();
  expect(await mails()).toMatchObject([{ status: 'unsubscribed', attempts: 0 }]);
  await fetch(`${link}?undo=true`, { method: 'POST' });
  await say('three');
  await again.next();
  expect(arrived).toHaveLength(3);
});

test('only an admin names addresses, for one chat, where SMTP is set', async () => {
  const { personaId, conversationId, triggerId } = await mailing();
  const post = (api, target, emails = [PAT]) =>
    api.raw('POST', '/v1/triggers', { ...target, cron: '0 9 * * 1', digest: { emails } });
  const chat = new Api(world.api.url, (await world.api.post('/v1/keys', { role: 'chat' })).key);
  expect((await post(chat, { conversationId })).status).toBe(403);
  expect((await post(chat, { conversationId }, [])).status).toBe(201);
  expect((await chat.raw('PATCH', `/v1/triggers/${triggerId}`, { cron: '* * * * *' })).status).toBe(403);
  expect((await post(world.api, { personaId })).body.errors).toEqual([
    { path: 'digest.emails', message: expect.stringContaining('takes no addresses') },
  ]);
  for (const bad of [`${PAT}\n`, `${PAT}, eve@example.com`, `Pat <${PAT}>`, ''])
    expect((await post(world.api, { conversationId }, [bad])).body.code).toBe('invalid_request');
  await world.restart();
  expect((await post(world.api, { conversationId })).body.errors).toEqual([
    { path: 'digest.emails', message: expect.stringContaining('KITH_SMTP_URL') },
  ]);
});

test('a server on another machine must offer TLS, unless the URL says otherwise', () => {
  expect(smtpOptionsOf('smtp://mail.example.com')).toMatchObject({ port: 587, requireTLS: true });
  expect(smtpOptionsOf('smtps://mail.example.com')).toMatchObject({ port: 465, secure: true });
  expect(smtpOptionsOf('smtp://relay:25?tls=off')).toMatchObject({ requireTLS: false, ignoreTLS: true });
});
