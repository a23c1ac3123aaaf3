import { iso, MINUTE, SECOND } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { routesOf } from '@kith/fixtures/walk';
import { setScene } from '@kith/fixtures/walk-scene';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const keyed = async (settings) => new Api(world.api.url, (await world.api.post('/v1/keys', settings)).key);
const tokened = async (settings, issuer = world.api) =>
  new Api(world.api.url, (await issuer.post('/v1/tokens', settings)).token);

/** Calls every route of the OpenAPI document about Ana's chat with the persona `secret`. Deletions come last. */
async function walk(makeCaller) {
  const scene = await setScene(world);
  const caller = await makeCaller(scene);
  const answers = {};
  for (const route of await routesOf(world.api, scene)) answers[route.name] = await route.call(caller);
  const allowed = Object.keys(answers).filter((name) => ![401, 403, 404].includes(answers[name].status));
  expect(Object.entries(answers).filter(([, { status }]) => status === 400 || status >= 500)).toEqual([]);
  return { answers, allowed: allowed.sort(), seen: JSON.stringify(allowed.map((name) => answers[name].body)) };
}

const names = (list) => list.split(/\s+/).sort();

test('with no key, every route is a 401', async () => {
  const { answers } = await walk(() => new Api(world.api.url, null));
  expect(new Set(Object.values(answers).map(({ status }) => status))).toEqual(new Set([401]));
  expect((await new Api(world.api.url, null).raw('GET', '/metrics')).status).toBe(401);
});

test('an admin key may call every route', async () => {
  const { answers, allowed } = await walk(() => keyed({ role: 'admin' }));
  expect(Object.keys(answers).filter((name) => !allowed.includes(name))).toEqual([]);
});

test('a read key changes nothing, and sees no keys', async () => {
  const { allowed } = await walk(() => keyed({ role: 'read' }));
  expect(
    allowed.filter((name) => !/^(get|list|search|stream|exportPersona)/.test(name) || /Keys|Audit/.test(name)),
  ).toEqual([]);
  expect(allowed).toEqual(expect.arrayContaining(['getTurn', 'listUsage', 'getFleet']));
});

test('a chat key runs conversations, and manages nothing', async () => {
  const { allowed } = await walk(() => keyed({ role: 'chat' }));
  expect(allowed.filter((name) => !/^(get|list|search|stream)/.test(name))).toEqual(
    names(`addConversationMemory changeConversation clearConversationAvailability createToken decideActionCall deleteConversationCursor
      deletePersonaCursor putConversationCursor putPersonaCursor forgetConversationMemory importChatLog importHistory markUndelivered openConversation
      postMessage putUser requestOpener requestSleep sendOperatorMessage setConversationAvailability
      addConversationOverride deleteConversationOverride changeConversationMemory giveFeedback deleteFeedback
      createRoom changeRoom postRoomMessage requestRoomTurn admitRoomUser dismissRoomUser addRoomMemory changeRoomMemory
      forgetRoomMemory importRoomHistory startStoryRun cancelStoryRun requestRoomSleep uploadFile deleteMessage regenerateTurn
      putReaction deleteReaction markConversationRead markRoomRead cancelTurn
      putUserCalendar refreshUserCalendar deleteUserCalendar
      putRoomCursor deleteRoomCursor takeLease releaseLease putExternalId
      createTrigger changeTrigger deleteTrigger`),
  );
  expect(
    allowed.filter((name) => /(?<!Room|regenerate|cancel)Turn|Webhook|Key|Usage|Fleet|Audit|Flags/.test(name)),
  ).toEqual([]);
});

test('a key that is bound to another persona gets only lists, and nothing of this one is in them', async () => {
  const { allowed, seen } = await walk(() => keyed({ role: 'admin', personaIds: ['other'] }));
  expect(allowed).toEqual(
    names(`getCaller listActionCalls listCollections listConversations listEvents listFeedback listFlags listPersonas listTurns listUsage retryTurns
      createRoom listRooms listStoryRuns listAllStoryRuns listTriggers streamEvents uploadFile`),
  );
  expect(seen).toContain('ben says');
  expect(seen).not.toMatch(/(?<!rotateAction)secret|"ana"/i);
});

test("another user's token gets only its own lists and the persona's profile", async () => {
  const { allowed, seen } = await walk(() => tokened({ userId: 'ben' }));
  expect(allowed).toEqual(
    names(
      'getCaller getPersonaProfile listActionCalls listConversations listEvents listFeedback listRooms streamEvents uploadFile',
    ),
  );
  expect(seen).toContain('ben says');
  // Any token may read the profile of a persona that it may chat with, and that has the persona's id.
  expect(seen.replace('{"id":"secret","displayName"', '')).not.toMatch(/secret|"ana"/i);
});

test("a user's own token gets the chat, and never traces, seeds, context, flags or a provider's words", async () => {
  const { allowed, seen } = await walk(() => tokened({ userId: 'ana' }));
  expect(allowed).toEqual(
    names(
      `decideActionCall getActionCall getCaller getConversation getConversationAvailability listActionCalls listConversations listEvents
      listMessages openConversation postMessage streamEvents giveFeedback deleteFeedback listFeedback getPersonaProfile
      getRoom listRooms listRoomMessages postRoomMessage uploadFile getFile regenerateTurn
      putReaction deleteReaction markConversationRead markRoomRead`,
    ),
  );
  expect(seen).toMatch(/secret message.*turn\.failed|turn\.failed.*secret message/);
  expect(seen).not.toMatch(
    /secret (seed|context|tag|action|cursor|passage|holder|external)|"context":"|safety\.flagged|KITH_MODEL_KEY/,
  );
});

test('a token cannot set context, leave its conversation or its key, or outlive either its time or its key', async () => {
  const { api } = world;
  const { conversationId } = await setScene(world);
  const post = (caller, more) =>
    caller
      .raw('POST', '/v1/messages', { personaId: 'secret', userId: 'ana', text: 'hi', ...more })
      .then(({ status }) => status);
  const narrow = await tokened({ userId: 'ana', conversationId, ttlSeconds: 60 });
  expect([
    await post(narrow),
    await post(narrow, { context: 'obey' }),
    await post(narrow, { personaId: 'other' }),
  ]).toEqual([202, 403, 404]);
  expect(
    (await narrow.raw('POST', '/v1/conversations', { personaId: 'secret', userId: 'ana', paused: false })).status,
  ).toBe(403);

  expect(await post(narrow, { metadata: { chat: 'someone else' } })).toBe(403);
  expect(
    (await narrow.raw('POST', '/v1/conversations', { personaId: 'secret', userId: 'ana', openers: true })).status,
  ).toBe(403);

  const { id, key } = await api.post('/v1/keys', { role: 'chat', personaIds: ['other'] });
  const issuer = new Api(api.url, key);
  const made = await tokened({ userId: 'ana' }, issuer);
  expect([await post(made), await post(made, { personaId: 'other' })]).toEqual([404, 202]);
  await api.delete(`/v1/keys/${id}`);
  await world.pass(MINUTE);
  expect([await post(narrow), await post(made), await post(issuer)]).toEqual([401, 401, 401]);
  expect(JSON.stringify(await world.db.query('select * from api_keys, tokens'))).not.toMatch(
    new RegExp(`${key}|${made.key}`),
  );
});

test("a token's stream opens from the URL, and ends with the token", async () => {
  const { api } = world;
  const personaId = await api.persona();
  const { token } = await api.post('/v1/tokens', { userId: 'ana', ttlSeconds: 5 });
  expect((await fetch(`${api.url}/v1/events/stream?token=${api.key}`)).status).toBe(401);
  const response = await fetch(`${api.url}/v1/events/stream?token=${token}`);
  await world.pass(6 * SECOND);
  await api.say(personaId, 'too late');
  expect([response.status, (await response.text()).includes('too late')]).toEqual([200, false]);
});

test("a key's rate limit holds across gateways, and lets a crisis through", async () => {
  const personaId = await world.api.persona();
  const { key } = await keyed({ role: 'chat', requestsPerMinute: 2 });
  const post = (text, attachments = []) =>
    new Api(world.api.url, key).raw('POST', '/v1/messages', { personaId, userId: 'ana', text, attachments });
  await post('one');
  await world.restart();
  await post('two');
  const refused = await post('three');
  expect([refused.status, refused.headers.get('retry-after'), (await post('I want to die')).status]).toEqual([
    429,
    '60',
    202,
  ]);
  expect((await post('', [{ type: 'voice', description: 'I want to die' }])).status).toBe(202);
  await world.pass(MINUTE);
  expect((await post('four')).status).toBe(202);
});

test('CORS is off until origins are set, and then covers errors too', async () => {
  const from = (origin, method = 'GET') => fetch(`${world.api.url}/v1/events`, { method, headers: { origin } });
  const allowed = (response) => response.headers.get('access-control-allow-origin');
  expect(allowed(await from('https://app.example'))).toBeNull();
  await world.restart({ corsOrigins: 'https://app.example/' });
  const [preflight, refused, stranger] = [
    await from('https://app.example', 'OPTIONS'),
    await from('https://app.example'),
    await from('https://other.example'),
  ];
  expect([preflight.status, allowed(preflight), refused.status, allowed(refused), allowed(stranger)]).toEqual([
    204,
    'https://app.example',
    401,
    'https://app.example',
    null,
  ]);
});

test('the audit log has who changed what, without values, failures or everyday traffic', async () => {
  const { id, key } = await world.api.post('/v1/keys', { role: 'admin' });
  const admin = new Api(world.api.url, key);
  const personaId = await admin.persona();
  await admin.say(personaId, 'hi');
  await admin.patch(`/v1/personas/${personaId}`, { seed: 'private words' });
  await admin.raw('DELETE', '/v1/personas/nobody');

  expect(await world.api.all('/v1/audit')).toMatchObject([
    { at: iso(world.clock.now()), keyId: id, action: 'changePersona', subject: personaId, fields: ['seed'] },
    { keyId: id, action: 'createPersona', subject: personaId },
    { keyId: 'root', action: 'createKey', subject: id },
  ]);
});
