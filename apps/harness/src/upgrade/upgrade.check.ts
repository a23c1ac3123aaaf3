// Each released Kith fills a database and is stopped. Today's Kith must then find everything, and finish the waiting work.
import { DAY, type KithEvent, MINUTE } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { kith, ROOT } from '@kith/fixtures/kith';
import { Raw, Receiver } from '@kith/testkit';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { buildRelease, RELEASES } from './releases.ts';
import { StillClock } from './still-clock.ts';

const PATIENCE = { timeout: 240_000, interval: 100 };

const CASES = RELEASES.flatMap((commit) => (['embedded', 'fleet'] as const).map((mode) => [mode, commit] as const));

describe.each(CASES)('%s data of %s', (mode, commit) => {
  // The released Kith lives a quarter of a day ago, so that all which waited then is due now.
  const clock = new StillClock(Date.now() - DAY / 4);
  const chats = { remembering: '', asleep: '', midReply: '', reminded: '', booking: '' };
  const before = { persona: {}, key: '', events: [] as KithEvent[], cursor: '' };
  let released: string;
  let installation: Installation;
  let api: Api;
  let bookings: Receiver;

  const untilSaid = (conversationId: string, bubbles: string[]) =>
    vi.waitFor(async () => expect(await api.bubbles(conversationId)).toEqual(bubbles), PATIENCE);
  const untilEvent = (conversationId: string, type: string) =>
    vi.waitFor(
      async () => expect((await api.events(conversationId)).map((event) => event.type)).toContain(type),
      PATIENCE,
    );
  const memories = async (query = '') =>
    (await api.all<{ text: string }>(`/v1/conversations/${chats.remembering}/memories${query}`)).map(
      ({ text }) => text,
    );

  async function post(personaId: string, userId: string, text: string, ...answers: object[]): Promise<string> {
    installation.model.scripts.reply = () => answers.shift();
    return (await api.say(personaId, text, { userId })).conversationId;
  }

  async function leaveMemories(): Promise<void> {
    chats.remembering = await post('mina', 'ana', 'I keep two parrots', say('Lovely.'));
    await untilSaid(chats.remembering, ['Lovely.']);
    await post('mina', 'ana', 'My locker code is zebra', say('Got it.'));
    await untilSaid(chats.remembering, ['Lovely.', 'Got it.']);
    await post('mina', 'ana', 'ネコ', say('Yes.'));
    await untilSaid(chats.remembering, ['Lovely.', 'Got it.', 'Yes.']);
    const path = `/v1/conversations/${chats.remembering}`;
    installation.model.scripts.memory_extraction = () => ({
      facts: [
        { text: 'The user keeps parrots.', topics: ['pets'], sources: ['m1'] },
        { text: "The user's locker code is zebra.", topics: [], sources: ['m3'] },
      ],
    });
    await api.post(`${path}/sleep`);
    await untilEvent(chats.remembering, 'memory.consolidated');
    installation.model.scripts.memory_extraction = () => ({ facts: [] });
    await api.post(`${path}/memories`, { text: 'The user is allergic to peanuts.', pinned: true });
    const facts = await api.all<{ id: string; text: string }>(`${path}/memories`);
    await api.delete(`${path}/memories/${facts.find(({ text }) => text.includes('zebra'))?.id}`);
    await api.post('/v1/personas/mina/memories', { text: 'Mina grows tulips.' });
    await api.post('/v1/personas/mina/memories', { text: 'Mina has a friend.', topics: ['Işık'] });
  }

  async function leaveActions(): Promise<void> {
    const book = { description: 'Books.', url: bookings.url, approval: 'operator', expirySeconds: 7 * 86_400 };
    bookings.secret = (await api.put<{ secret: string }>('/v1/personas/mina/actions/book', book)).secret;
    await api.put('/v1/personas/mina/actions/set_reminder', {});
    chats.booking = await post('mina', 'ben', 'a table, please', use('book'), say('I have asked.'));
    await untilSaid(chats.booking, ['I have asked.']);
    const reminder = use('set_reminder', { about: 'the oven', inMinutes: 120 });
    chats.reminded = await post('mina', 'cem', 'remind me', reminder, say('I will.'));
    await untilSaid(chats.reminded, ['I will.']);
  }

  async function leaveTurns(): Promise<void> {
    await api.put('/v1/personas/noor/availability', { mode: 'offline' });
    chats.asleep = await post('noor', 'dan', 'are you up?');
    chats.midReply = await post('rui', 'eva', 'tell me', say('One.', 'Two.', 'Three.'));
    clock.pass(MINUTE);
    await untilEvent(chats.midReply, 'typing.started');
    clock.pass(MINUTE);
    await untilEvent(chats.midReply, 'message.sent');
    expect(await api.bubbles(chats.midReply)).toEqual(['One.']);
  }

  beforeAll(async () => {
    released = buildRelease(commit);
    bookings = await Receiver.start();
    bookings.respond = () => new Raw(200, { table: 7 });
    installation = await Installation.launch({
      mode,
      roles: ['start'],
      root: released,
      env: clock.env,
      preparePostgres: (postgres) => clock.hold(postgres),
    });
    ({ api } = installation);
    const { receiver, model } = installation;
    receiver.anyTime = true;
    receiver.respond = () => new Raw(503);
    await api.subscribe(receiver);
    for (const [id, pace] of Object.entries({ mina: 'instant', noor: 'instant', rui: 'brisk' }))
      await api.persona({ id, pace, timezone: 'Asia/Seoul', metadata: { made: 'before' } });
    await leaveMemories();
    await leaveActions();
    await leaveTurns();
    await receiver.requests.find(Boolean);
    const { availability: _, ...persona } = await api.get<{ availability: unknown }>('/v1/personas/mina');
    Object.assign(before, {
      persona,
      key: (await api.post<{ key: string }>('/v1/keys', { role: 'read' })).key,
      events: await api.all('/v1/events'),
      cursor: (await api.get<{ nextCursor: string }>('/v1/events?limit=3')).nextCursor,
    });
    expect(await installation.end('SIGTERM')).toEqual([0]);
    if (installation.postgres) await clock.release(installation.postgres);

    receiver.respond = () => new Raw(204);
    model.calls.items.length = 0;
    model.scripts.reply = ({ prompt }) => say(prompt.includes('the oven') ? 'The oven!' : 'Here I am.');
    await installation.member('start').start({ NODE_OPTIONS: undefined }, ROOT);
  });

  afterAll(async () => {
    await Promise.all([installation?.remove(), bookings?.server.stop()]);
    clock.remove();
  });

  test('personas, keys, events and cursors are as they were', async () => {
    const reader = new Api(api.url, before.key);
    expect(await reader.get('/v1/personas/mina')).toMatchObject(before.persona);
    expect((await reader.all('/v1/events')).slice(0, before.events.length)).toMatchObject(before.events);
    expect(await reader.get(`/v1/events?limit=1&cursor=${before.cursor}`)).toMatchObject({ data: [before.events[3]] });
  });

  test('facts and messages are found, and what was forgotten stays so', async () => {
    expect((await memories()).sort()).toEqual(['The user is allergic to peanuts.', 'The user keeps parrots.']);
    expect(await memories('?query=parrot')).toEqual(
      expect.arrayContaining(['The user keeps parrots.', 'I keep two parrots']),
    );
    expect(await memories('?query=tulip')).toContain('Mina grows tulips.');
    expect((await memories('?query=locker%20zebra')).join()).not.toContain('zebra');
    await api.say('mina', 'what was my locker code?');
    const { prompt } = await installation.model.calls.find((call) => call.prompt.includes('what was my locker'));
    expect([prompt.includes('peanuts'), prompt.includes('zebra')]).toEqual([true, false]);
  });

  test('what was stored is found by the letters that search now folds', async () => {
    expect(await memories(`?query=${encodeURIComponent('ışık')}`)).toContain('Mina has a friend.');
    expect(await memories(`?query=${encodeURIComponent('ねこ')}`)).toContain('ネコ');
  });

  test('a reply that was under way is finished, with no bubble said twice', async () => {
    await untilEvent(chats.midReply, 'turn.completed');
    expect(await api.bubbles(chats.midReply)).toEqual(['One.', 'Two.', 'Three.']);
  });

  test('a turn that waited for its persona is answered', async () => {
    expect(await api.bubbles(chats.asleep)).toEqual([]);
    await api.delete('/v1/personas/noor/availability');
    await untilSaid(chats.asleep, ['Here I am.']);
  });

  test('a reminder is given', () => untilSaid(chats.reminded, ['I will.', 'The oven!']));

  test('a call that waited is run under its key and its secret, and the user is told', async () => {
    const [call] = await api.all<{ id: string }>('/v1/action-calls?status=waiting');
    await api.post(`/v1/action-calls/${call?.id}/decision`, { approve: true });
    await untilSaid(chats.booking, ['I have asked.', 'Here I am.']);
    expect(await api.get(`/v1/action-calls/${call?.id}`)).toMatchObject({ status: 'succeeded' });
    expect(bookings.requests.items.map(({ headers }) => headers['idempotency-key'])).toEqual([call?.id]);
  });

  test('every pending webhook is delivered, signed as before and in order', async () => {
    const { receiver } = installation;
    const ids = (events: { id: string }[]): string[] => events.map(({ id }) => id);
    // A typing notice that is late is dropped.
    const pending = ids(before.events.filter(({ type }) => type !== 'typing.started'));
    await receiver.events.until((taken) => pending.every((id) => ids(taken).includes(id)), PATIENCE.timeout);
    for (const conversationId of Object.values(chats)) {
      const logged = ids(await api.events(conversationId)).filter((id) => pending.includes(id));
      expect(ids(receiver.of(conversationId)).filter((id) => pending.includes(id))).toEqual(logged);
    }
  });

  test('no error was logged', () => {
    expect(installation.output).not.toMatch(/"level":[56]0/);
  });

  test.runIf(commit === RELEASES[0])('the first release refuses the upgraded database', async () => {
    await installation.end('SIGTERM');
    const old = kith(['migrate'], installation.folder, installation.env, released);
    expect([await old.exited, old.output]).toEqual([1, expect.stringContaining('Upgrade Kith')]);
  });
});
