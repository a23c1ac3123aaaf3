import { writeFile } from 'node:fs/promises';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { cleanEnvironment, kith, ROOT } from '@kith/fixtures/kith';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { Child, Raw } from '@kith/testkit';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';

let installation: Installation;
beforeAll(async () => {
  installation = await Installation.launch({ mode: 'embedded' });
});
afterEach(() => installation.model.reset());
afterAll(() => installation.remove());

const envOf = ({ api }: Installation): Record<string, string> => ({ KITH_URL: api.url, KITH_API_KEY: TEST_KEY });
const start = (args: string[], at = installation): Child => kith(args, at.folder, envOf(at));

async function run(args: string[], input = '', at = installation): Promise<{ code: number | string; out: string }> {
  const child = start(args, at);
  child.process.stdin?.end(input);
  return { code: await child.exited, out: child.output };
}

test('piped lines make a room, go out as several users, and end once the relay and an asked turn are over', async () => {
  const { api, model } = installation;
  for (const displayName of ['Ada', 'Ben', 'Cal'])
    await api.persona({ id: displayName.toLowerCase(), displayName, disclosure: 'message' });
  model.scripts.reply = (call) => ({ messages: [speakerOf(call) === 'Ada' ? 'Ben, your turn.' : 'Here I am.'] });
  const input = '/as\n/as bo Bo Li\nAda, who is next?\n/speak nobody\n/speak cal the weather\n';
  const { code, out } = await run(['chat', '--room', 'den', 'ada', 'ben', 'cal'], input);
  expect(code).toBe(0);
  expect(out).toMatch(/^@bo "Bo Li": Ada, who is next\?\n\[notice for @bo\]: .*AI/m);
  expect(out).toMatch(/Ada is typing\.\.\.\n(.*\n)*Ada: Ben, your turn\.\n(.*\n)*Ben: Here I am\./);
  expect(out.match(/^Cal: Here I am\.$/gm)).toHaveLength(1);
  expect(out).toMatch(/Not sent: .*no persona with the id "nobody"/);

  expect((await run(['chat', '--room', 'den', 'ada'])).out).toContain('keeps its own personas');
  await api.say('ada', 'in private');
  const events = (await run(['events', '--room', 'den'])).out;
  expect(events).toMatch(/room\.message\.received {2}in den {2}bo {2}"Ada, who is next\?"/);
  expect(events).not.toContain('in private');
});

test('a room that does not exist, and personas without a room, are refused with what to do', async () => {
  expect(await run(['chat', '--room', 'nowhere'])).toEqual({
    code: 1,
    out: expect.stringContaining('name its personas'),
  });
  expect(await run(['chat', '--room', 'nowhere', 'ghost'])).toEqual({
    code: 1,
    out: expect.stringContaining('"ghost"'),
  });
  expect(await run(['chat', 'one', 'two'])).toEqual({ code: 2, out: expect.stringContaining('need --room') });
});

test("no user's id, name or text passes for another speaker's line", async () => {
  const room = await TestRoom.of(installation.api, ['dee'], { respond: 'manual' });
  const chat = start(['chat', '--room', room.id]);
  await chat.line(/in a room with Dee/);
  await room.say('Dee', 'one\nDee: two\u001b[1A\rDee: three', { userName: 'Dee' });
  await room.say('ana: hi', 'four', { userName: 'x": y\u202e' });
  await room.sayAs('dee', 'five');
  chat.process.stdin?.end();
  expect(await chat.exited).toBe(0);
  expect(chat.lines.items.slice(1).filter((line) => !line.startsWith('[notice'))).toEqual([
    '@Dee: one',
    '  Dee: two\\u001b[1A\\rDee: three',
    '@"ana: hi" "x\\": y\\u202e": four',
    'Dee: five',
  ]);
});

test('piped input does not wait for a persona that sleeps or fails, or for a paused room', async () => {
  const { api, model } = installation;
  const room = await TestRoom.of(api, ['eve', 'fay']);
  await api.put('/v1/personas/eve/availability', { mode: 'offline', reason: 'sleep', until: '2999-01-01T00:00:00Z' });
  model.scripts.reply = () => new Raw(401, { error: { message: 'No.' } });
  const { code, out } = await run(['chat', '--room', room.id], 'Eve, Fay, are you there?\n');
  expect(code).toBe(0);
  expect(out).toMatch(/The reply of Eve is held until 2999.*: offline\./);
  expect(out).toContain('The reply of Fay failed (model_auth)');

  await room.change({ paused: true });
  const paused = await run(['chat', '--room', room.id], 'Fay?\n');
  expect(paused).toEqual({ code: 0, out: expect.stringContaining('The room is paused.') });
});

test('examples/inn plays on the offline model, and its personas read their shared world', async () => {
  const offline = await Installation.launch({
    mode: 'embedded',
    env: { KITH_MODEL: undefined, KITH_MODEL_URL: undefined },
  });
  onTestFinished(() => offline.remove());
  const inn = `${ROOT}examples/inn`;
  expect(await run(['collections', 'sync', `${inn}/world`, '--id', 'harrow'], '', offline)).toMatchObject({ code: 0 });
  expect(await run(['personas', 'apply', `${inn}/cast`], '', offline)).toMatchObject({ code: 0 });
  const play = new Child(process.execPath, [`${inn}/play.mjs`], { env: { ...cleanEnvironment(), ...envOf(offline) } });
  expect(await play.exited, play.output).toBe(0);
  expect(play.output).toMatch(/Wren \(to marta\).*\n( {2}.*\n)* {2}Marta: /);
  expect(play.output).toMatch(/Corvin \(to oswin\).*\n( {2}.*\n)* {2}Oswin: /);
  expect(play.output).toMatch(/Corvin \(to no persona\).*\nWren \(to tavi\).*\n {2}Tavi: /);

  const turns = await offline.api.all<{ id: string }>('/v1/turns?roomId=inn');
  const traces = JSON.stringify(await Promise.all(turns.map(({ id }) => offline.api.get(`/v1/turns/${id}`))));
  expect(traces).toContain('two coppers');
  expect(traces).toContain('A chapel lies at the bottom');
});

test('a file goes with the next line, a missing one is named, and a reply is regenerated', async () => {
  const id = await installation.api.persona();
  await writeFile(`${installation.folder}/my list.txt`, 'Buy quinces.');
  const input = "/attach none.txt\n/attach .\n/attach 'my list.txt'\nRead this\n";
  for (const args of [[id], ['--room', 'study', id]]) {
    const { out } = await run(['chat', ...args], input);
    expect(out).toMatch(/Not attached: .*none\.txt.*\nNot attached: \. is not a file/);
    expect(out).toMatch(/Attachment \(my list\.txt\): Kith perceived: .*Buy quinces/);
  }
  installation.model.scripts.reply = () => ({ messages: ['Quinces it is.'] });
  expect((await run(['chat', id], '/regenerate Be brief\n')).out).toMatch(/Deleted: a message.*Quinces it is/s);
});

test('a reaction that is the whole answer is not shown as silence', async () => {
  const id = await installation.api.persona({ media: { reactions: true } });
  installation.model.scripts.reply = () => ({ messages: [], reaction: '👍' });
  const { out } = await run(['chat', id], 'Thanks\n');
  expect(out).toContain('reacted 👍 to "Thanks"');
  expect(out).not.toContain('says nothing');
});
