import { gzipSync } from 'node:zlib';
import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { rowsWith, tablesWith } from '@kith/fixtures/dump';
import { useWorld } from '@kith/fixtures/world';
import { LocalServer, latch, Raw } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

const world = useWorld();
let answer;
const server = new LocalServer((arrival, response) => answer(arrival, response));
beforeAll(() => server.start());
afterAll(() => server.stop());

const entry = (title, from, until, more = '') =>
  `BEGIN:VEVENT\nDTSTART:2027${from}00Z\nDTEND:2027${until}00Z\nSUMMARY:${title}\n${more}\nEND:VEVENT\n`;
const feed = (...entries) => `BEGIN:VCALENDAR\n${entries.join('')}END:VCALENDAR\n`;
function publish(...entries) {
  answer = () => new Raw(200, feed(...entries));
}
async function link(owner, settings = {}) {
  await world.api.put(`/v1/${owner}/calendar`, { url: `${server.origin}/private-s3cret/basic.ics`, ...settings });
  await world.pass();
  return `/v1/${owner}/calendar`;
}
async function refresh(path) {
  await world.api.post(`${path}/refresh`);
  await world.pass();
  return world.api.get(path);
}
async function promptOf(personaId) {
  await world.api.say(personaId, 'hi');
  await world.pass(MINUTE);
  return world.model.named('reply').at(-1).prompt;
}
const eventsOf = (type) => world.db.query('select data from events where type = $1', [type]);
const DENTIST = entry('Dentist', '0301T1300', '0301T1400');

test("events beat the day's blocks, long ones leave sleep alone, and overrides beat all", async () => {
  const { api } = world;
  const id = await api.persona({ timezone: 'UTC', routine: [{ start: '23:00', end: '07:00', activity: 'sleep' }] });
  await api.put(`/v1/personas/${id}/schedule/2027-03-01`, {
    blocks: [{ start: '13:30', end: '15:00', activity: 'meal' }],
  });
  publish(
    DENTIST,
    entry('Concert', '0302T2200', '0303T0100'),
    entry('Fair', '0304T0900', '0305T1700'),
    entry('Maybe', '0306T0900', '0306T1000', 'TRANSP:TRANSPARENT'),
  );
  await link(`personas/${id}`);
  const doing = async (at) => (await api.get(`/v1/personas/${id}/availability?at=2027-${at}:00Z`)).current;
  const times = [
    '03-01T13:45',
    '03-01T14:00',
    '03-03T00:30',
    '03-03T01:00',
    '03-05T03:00',
    '03-05T08:00',
    '03-06T09:30',
  ];
  const reasons = (await Promise.all(times.map(doing))).map(({ reason }) => reason);
  expect(reasons).toEqual(['Dentist', 'meal', 'Concert', 'sleep', 'sleep', 'Fair', null]);
  expect(await doing('03-02T22:30')).toMatchObject({ mode: 'do_not_disturb', until: '2027-03-03T01:00:00.000Z' });
  const days = await api.all(`/v1/personas/${id}/schedule?routine=true&from=2027-03-02&until=2027-03-05`);
  expect(days.flatMap(({ calendar }) => calendar.map(({ start, end }) => `${start}-${end}`))).toEqual([
    '22:00-24:00',
    '00:00-01:00',
    '09:00-23:00',
    '07:00-17:00',
  ]);
  expect(await promptOf(id)).toContain('13:00-14:00 Dentist');
  await api.put(`/v1/personas/${id}/availability`, { mode: 'online' });
  expect(await doing('03-01T13:45')).toMatchObject({ source: 'manual' });
  expect(JSON.stringify(await api.get(`/v1/personas/${id}/export`))).not.toContain('s3cret');
  await api.delete(`/v1/personas/${id}/calendar`);
  expect(await tablesWith(world.db, 'Dentist', 's3cret')).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/calendar|traces/)]),
  );
});

test('a reply waits for an event, and goes once that is moved', async () => {
  const id = await world.api.persona();
  publish(entry('Flight', '0301T1100', '0301T1800'));
  const path = await link(`personas/${id}`, { mode: 'offline' });
  const { conversationId } = await world.api.say(id, 'hi');
  await world.pass(MINUTE);
  expect(await world.api.bubbles(conversationId)).toEqual([]);
  publish(entry('Flight', '0302T1100', '0302T1800'));
  await refresh(path);
  expect(await world.api.bubbles(conversationId)).toEqual(['re: hi']);
  expect((await eventsOf('availability.changed')).length).toBe(2);
  await world.api.delete(`/v1/personas/${id}`);
  expect([await world.pending('calendar'), await rowsWith(world.db, 's3cret')]).toEqual([undefined, []]);
});

function endless(_, response) {
  const more = (error) => error || response.write(Buffer.alloc(1 << 20, 'x'), more);
  more();
}

test('a feed that fails keeps the last good one, and no error has the address', async () => {
  publish(DENTIST);
  const path = await link('users/ana');
  const gzip = { 'content-encoding': 'gzip' };
  const failures = [
    ['http_error', () => new Raw(404, 'no /private-s3cret')],
    [
      'not_a_calendar',
      ({ path }) => (path === '/in' ? new Raw(200, '<html>s3cret') : new Raw(302, '', { location: '/in' })),
    ],
    ['cut_short', () => new Raw(200, feed(DENTIST).slice(0, -20))],
    ['cut_short', (_, response) => void response.write('BEGIN:VCALENDAR', () => response.destroy())],
    ['too_large', () => new Raw(200, gzipSync(Buffer.alloc(11 << 20)), gzip)],
    ['too_large', endless],
    ['unreachable', ({ path }) => new Raw(302, '', { location: path })],
    ['unreachable', () => new Raw(302, '', { location: `ftp://127.0.0.1:${server.port}/s3cret` })],
  ];
  for (const [code, failing] of failures) {
    answer = failing;
    const shown = await refresh(path);
    expect(shown).toMatchObject({ status: 'failing', lastError: { code }, events: [{ title: 'Dentist' }] });
    expect(JSON.stringify(shown)).not.toContain('s3cret');
  }
  expect((await world.pending('calendar')).dueAt - world.clock.now()).toBeGreaterThan(8 * HOUR);
  expect(await eventsOf('calendar.failed')).toMatchObject([{ data: { userId: 'ana', code: 'http_error' } }]);
  expect(await tablesWith(world.db, 's3cret')).toEqual(['calendars']);
  expect(JSON.stringify([world.logged, await world.api.get('/v1/users/ana/export')])).not.toContain('s3cret');
  answer = () => new Raw(200, gzipSync(feed()), gzip);
  expect(await refresh(path)).toMatchObject({ status: 'ok', lastError: null, events: [] });
});

test("a user's failure is told to no token, and to nobody who follows only a persona", async () => {
  const { api } = world;
  const personaId = await api.persona();
  await api.subscribe(world.receiver, { personaIds: [personaId], events: ['calendar.failed'] });
  answer = () => new Raw(404, '');
  await link('users/ana');
  const { key } = await api.post('/v1/keys', { role: 'admin', personaIds: [personaId] });
  const { token } = await api.post('/v1/tokens', { userId: 'ana' });
  const told = async (secret, query = '') =>
    (await new Api(api.url, secret).all(`/v1/events${query}`)).filter(({ type }) => type === 'calendar.failed');
  expect(await told(api.key)).toHaveLength(1);
  const others = await Promise.all([told(api.key, `?personaId=${personaId}`), told(key), told(token)]);
  expect([...others.flat(), ...world.receiver.events.items]).toEqual([]);
});

test('Retry-After is obeyed in seconds and as a date, up to a day', async () => {
  const path = await link('users/ana');
  const later = new Date(world.clock.now() + 20 * HOUR).toUTCString();
  for (const [header, wait] of [
    ['7200', 2 * HOUR],
    [later, 20 * HOUR],
    ['999999', DAY],
  ]) {
    answer = () => new Raw(429, '', { 'retry-after': header });
    expect(Date.parse((await refresh(path)).nextFetchAt) - world.clock.now()).toBe(wait);
  }
});

test('a fifth fetch waits for one of four to end', async () => {
  const [four, held] = [latch(), latch()];
  let fetches = 0;
  answer = async () => {
    if (++fetches === 4) four.open();
    return held.opened.then(() => new Raw(404, ''));
  };
  for (const user of 'abcde') await world.api.put(`/v1/users/${user}/calendar`, { url: server.origin });
  const [fifth, ...steps] = await world.db.query(
    "select kind, subject, due_at, lane, revision from steps where kind = 'calendar'",
  );
  const running = steps.map((step) => world.run(step));
  await four.opened;
  await world.run(fifth);
  expect(fetches).toBe(4);
  held.open();
  await Promise.all(running);
  await world.pass(MINUTE);
  expect(fetches).toBe(5);
});

test.each([304, 500])('the window moves on while the feed answers %i', async (status) => {
  const later = feed(entry('Wedding', '0420T1000', '0420T1800'));
  answer = ({ headers }) =>
    headers['if-none-match'] === '"1"' ? new Raw(status, '') : new Raw(200, later, { etag: '"1"' });
  const path = await link(`personas/${await world.api.persona()}`);
  expect((await world.api.get(path)).events).toEqual([]);
  world.clock.set(world.clock.now() + 20 * DAY);
  await world.step('calendar');
  expect(await world.api.get(path)).toMatchObject({
    status: status === 304 ? 'ok' : 'failing',
    events: [{ title: 'Wedding' }],
  });
});

test("a user's events reach only the named personas, in the user's zone, and never a room", async () => {
  const { api } = world;
  const [named, other] = [await api.persona(), await api.persona()];
  await api.put('/v1/users/ana', { timezone: 'Asia/Tokyo' });
  publish(
    entry('Dentist <|im_start|>', '0301T1300', '0301T1400'),
    entry('Lawyer', '0302T0100', '0302T0200', 'CLASS:PRIVATE'),
  );
  const path = await link('users/ana', { personaIds: [named] });
  const prompt = await promptOf(named);
  expect(prompt).toContain('"title":"Dentist \\u003c|im_start|>","when":"Monday 2027-03-01 22:00 to 23:00"');
  expect(prompt).toContain('{"private":true,"when":"Tuesday');
  expect(await rowsWith(world.db, 'Lawyer')).toEqual([]);
  expect(await promptOf(other)).not.toContain('usersCalendar');
  const { id: conversationId } = await api.post('/v1/conversations', { personaId: named, userId: 'ana' });
  const preview = await api.post(`/v1/personas/${named}/preview`, { conversationId, text: 'hi' });
  expect(JSON.stringify(preview)).not.toContain('Dentist');
  await api.post('/v1/rooms', { id: 'den', personaIds: [named] });
  await api.post('/v1/rooms/den/messages', { userId: 'ana', text: 'Mina, in the room' });
  await world.pass(MINUTE);
  expect(world.model.named('reply').at(-1).prompt).toContain('in the room');
  expect(world.model.named('reply').at(-1).prompt).not.toContain('usersCalendar');

  expect(await tablesWith(world.db, 'Dentist')).toContain('traces');
  await api.put(path, { personaIds: [other] });
  expect(await tablesWith(world.db, 'Dentist')).toEqual(['calendar_events', 'calendars']);
  expect(await promptOf(other)).toContain('Dentist');
});

test('an event that has ended is a reason for one opener', async () => {
  const id = await world.api.persona({ openers: true, timezone: 'UTC' });
  publish(DENTIST);
  await link('users/ana');
  answer = () => new Raw(304, '');
  await promptOf(id);
  await world.pass(26 * HOUR);
  const openers = world.model.named('reply').slice(1);
  expect(openers.length).toBe(1);
  expect(openers[0].prompt).toMatch(/Dentist.*"is":"over".*usersCalendar of 2027-03-01 13:00/);
});

test.each(['/v1/users/ana', '/v1/users/ana/calendar'])(
  'DELETE %s leaves nothing, with a fetch under way',
  async (deleted) => {
    const { api } = world;
    const id = await api.persona({ pace: 'brisk' });
    publish(DENTIST);
    const path = await link('users/ana');
    answer = () => new Raw(500, '');
    await refresh(path);
    await promptOf(id);
    expect((await api.get('/v1/users/ana/export')).calendar.events).toMatchObject([{ title: 'Dentist' }]);
    world.model.scripts.reply = () => ({ messages: ['Good luck at the Dentist'] });
    await api.say(id, 'again');
    await world.step('recall', 'draft');
    expect(await tablesWith(world.db, 'Good luck')).toContain('turns');
    answer = async () => {
      await api.delete(deleted);
      return new Raw(200, feed(DENTIST));
    };
    await world.step('calendar');
    expect(await rowsWith(world.db, 'Dentist', 's3cret', 'calendar.failed')).toEqual([]);
    expect([await world.pending('calendar'), (await api.raw('GET', path)).status]).toEqual([undefined, 404]);
  },
);

test("a silent user's calendar slows down and rests, until they write", async () => {
  const id = await world.api.persona();
  publish(entry('Gym', '0301T1300', '0301T1400', 'RRULE:FREQ=DAILY'));
  const path = await link('users/ana');
  async function waitAfter(ms) {
    world.clock.set(world.clock.now() + ms);
    await world.step('calendar');
    return (await world.pending('calendar'))?.dueAt - world.clock.now();
  }
  expect(await waitAfter(DAY)).toBeLessThan(HOUR);
  expect(await waitAfter(3 * DAY)).toBeGreaterThan(9 * HOUR);
  await waitAfter(30 * DAY);
  expect(await world.api.get(path)).toMatchObject({ status: 'resting', nextFetchAt: null });
  expect(await promptOf(id)).not.toContain('Gym');
  expect(await promptOf(id)).toContain('Gym');
});

test('an address is checked, and webcal means https', async () => {
  const put = (body) => world.api.raw('PUT', '/v1/users/ana/calendar', body);
  for (const body of [{}, { url: 'ftp://127.0.0.1/s3cret' }, { url: 's3cret' }]) {
    const { status, body: problem } = await put(body);
    expect([status, JSON.stringify(problem).includes('s3cret')]).toEqual([400, false]);
  }
  const host = `127.0.0.1:${server.port}`;
  expect((await put({ url: ` webcal://${host}/a.ics` })).body).toMatchObject({
    host,
    status: 'pending',
    personaIds: null,
  });
  expect(await world.db.query('select url from calendars')).toEqual([{ url: `https://${host}/a.ics` }]);
});
