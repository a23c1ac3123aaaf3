import { rmSync } from 'node:fs';
import { MINUTE, SECOND } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { seededRandom, temporaryFolder } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { check, checkAll, RULES } from './checker.ts';
import { Client } from './client.ts';
import { openEndpoints } from './endpoints.ts';
import { gather } from './gather.ts';
import { Journal } from './journal.ts';
import { photo, recording } from './media.ts';
import { MODELS, playModels } from './model.ts';
import { decide, follow } from './operator.ts';
import { Stage } from './stage.ts';
import { bookTriggers } from './triggers.ts';
import { openVillage } from './village.ts';

const world = useWorld();

/** Has a few users of one village do each thing once, with no fault. */
async function act(client, users, random) {
  const [ana, ben, cleo, dan] = users;
  const [host, guest] = users.filter(({ chat }) => chat.roomId);
  const pass = () => world.pass(30 * SECOND);

  await ana.post(['please look'], recording('I say hello', random));
  await ben.post(['please book']);
  await cleo.post(['please refund']);
  await dan.post(['please book'], photo(random));
  await host.post(['please look', 'Theo, Ida']);
  await guest.post(['please draw', 'Noor']);
  await pass();
  await bookTriggers(client, [ana, ben, cleo, dan, host, guest], world.clock.now(), random);
  await ana.post(['please speak']);
  await ben.post(['yes']);
  await cleo.post([], photo(random));
  await cleo.post();
  const waiting = await client.all('/v1/action-calls?status=waiting');
  await decide(
    client,
    waiting.find(({ personaId, userId }) => personaId === dan.chat.personaId && userId === dan.chat.userId),
    false,
  );
  await world.pass(3 * MINUTE);

  await cleo.post();
  await pass();
  await cleo.edit();
  await cleo.regenerate();
  await pass();
  await cleo.delete(cleo.accepted[1]);
  await cleo.post();
  await cleo.delete();
  await pass();
}

async function cleanRun() {
  const folder = temporaryFolder('journal');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await world.restart({ models: MODELS });
  const stage = new Stage(new Journal(folder));
  const [client, random] = [new Client([world.api], stage), seededRandom(1)];
  playModels(world.model, stage, () => 0.9, 0);
  const { server } = await openEndpoints(world.api, stage, world.receiver);
  onTestFinished(() => server.stop());
  const users = await openVillage(client, 0, `${server.origin}/action`, random);
  await act(client, users, random);
  for (const user of users) user.leave();
  await follow(client, () => false);
  await gather(client);
  return stage;
}

const first = (events, wanted, matches = (_data) => true) =>
  events.find(({ type, data }) => type === wanted && matches(data));
const firstRead = (batched) => batched.find(({ event }) => event.type === 'message.read');
const isReply = ({ author, turnId }) => author === 'persona' && turnId;
const remove = (items, item) => items.splice(items.indexOf(item), 1);
const toEnd = (items, item) => items.push(...remove(items, item));
const again = (events, type, matches?, changes = {}) =>
  events.push({
    ...first(events, type, matches),
    id: 'evt_again',
    data: { ...first(events, type, matches).data, ...changes },
  });
const change = (events, type, changes, matches?) => Object.assign(first(events, type, matches).data, changes);

const storedIn = ({ histories }) => histories.flatMap(({ messages }) => messages);
const historyWith = ({ histories }, id) =>
  histories.find(({ messages }) => messages.some((message) => message.id === id)).messages;
const editedIn = ({ accepted }) => accepted.find(({ editedTo }) => editedTo);
const uploadIn = ({ accepted }) => accepted.find(({ file }) => file);
const fileSentAs = ({ log }, wanted) =>
  log
    .flatMap(({ type, data }) => (type.endsWith('message.sent') && data.attachments) || [])
    .find(({ type }) => type === wanted).fileId;
const spoil = ({ downloads }, id, sha256) =>
  Object.assign(
    downloads.find(({ fileId }) => fileId === id),
    { sha256 },
  );
const callIn = ({ calls }, wanted, approval = 'none') =>
  calls.find((call) => call.status === wanted && call.approval === approval);
const triggerOf = ({ booked }, kind, target) => booked.find((each) => each.kind === kind && each.target === target);
const by =
  ({ id }) =>
  ({ triggerId }) =>
    triggerId === id;
const forget = (evidence, trigger) => {
  evidence.log = evidence.log.filter(
    ({ data }) => !by(trigger)(data) || data.conversationId !== trigger.chatIds.at(-1),
  );
};

/** The faults that each rule must catch. */
const PLANTED = {
  storedOnce: {
    'a repeated post is stored twice': (evidence) =>
      historyWith(evidence, evidence.accepted[0].id).push({ ...evidence.accepted[0], author: 'user', id: 'msg_copy' }),
    'a post is not stored': (evidence) => {
      const messages = historyWith(evidence, evidence.accepted[0].id);
      remove(
        messages,
        messages.find(({ author }) => author === 'user'),
      );
    },
    'two posts swap': ({ accepted }) => accepted.reverse(),
    'a post is received twice': ({ log }) => again(log, 'room.message.received'),
    'an edit is lost': (evidence) =>
      Object.assign(
        storedIn(evidence).find(({ editedAt }) => editedAt),
        { text: editedIn(evidence).text },
      ),
    'a deleted message comes back': (evidence) =>
      historyWith(evidence, editedIn(evidence).id).push({
        ...evidence.accepted.find(({ isDeleted }) => isDeleted),
        author: 'user',
      }),
  },
  settledOnce: {
    'a message is never settled': ({ log }) => first(log, 'turn.completed').data.messageIds.pop(),
    'a message is settled twice': ({ log }) => again(log, 'turn.completed'),
    'one of two personas never answers a line': ({ log }) => first(log, 'room.turn.completed').data.messageIds.pop(),
    'a persona answers a line twice': ({ log }) => again(log, 'room.turn.completed'),
    'a regeneration settles its message again': (evidence) =>
      change(
        evidence.log,
        'turn.completed',
        { messageIds: [editedIn(evidence).id] },
        ({ turnId }) => turnId === evidence.regenerated[0].turnId,
      ),
  },
  answered: {
    'a message is settled, and was not in the prompt': ({ prompts }) => {
      for (const prompt of prompts) prompt.answers.pop();
    },
    'a message is settled in silence': ({ log }) => change(log, 'turn.completed', { turnId: 'turn_silent' }),
  },
  changedOnce: {
    'a retried edit is told twice': ({ log }) => again(log, 'message.edited'),
    'a retried deletion is told twice': ({ log }) => again(log, 'message.deleted'),
    'the log keeps a deleted text': ({ log, delivered }) =>
      log.push(delivered.find(({ id }) => !log.some((event) => event.id === id))),
  },
  saidOnce: {
    'a bubble comes under a second id': ({ delivered }) =>
      again(delivered, 'message.sent', isReply, { turnId: 'turn_other' }),
    "a room's bubble comes under a second id": ({ delivered }) => again(delivered, 'room.message.sent', isReply),
    'a turn sends from two drafts': ({ delivered }) =>
      change(delivered, 'message.sent', { text: 'call 999 bubble 0' }, isReply),
  },
  saidWhole: {
    'two bubbles swap': ({ log }) => toEnd(log, first(log, 'message.sent', isReply)),
    'a reply lacks its last bubble': ({ log }) =>
      remove(
        log,
        first(log, 'message.sent', ({ text }) => text.includes('bubble 2')),
      ),
  },
  storedAsSent: {
    'a sent bubble is not in the history': (evidence) => historyWith(evidence, evidence.accepted[0].id).pop(),
  },
  regeneratedOnce: {
    'a regenerated reply keeps a bubble': (evidence) =>
      Object.assign(storedIn(evidence).find(isReply), { turnId: evidence.regenerated[0].oldTurnId }),
    'a retried regeneration makes a second turn': ({ regenerated }) => regenerated.push(regenerated[0]),
    'the new turn never ends': ({ regenerated }) => Object.assign(regenerated[0], { turnId: 'turn_lost' }),
  },
  oneAtATime: {
    'two personas speak over each other': ({ log }) => toEnd(log, first(log, 'room.message.sent', isReply)),
  },
  inOrder: {
    'an event is late in the log': ({ log }) => toEnd(log, first(log, 'message.read')),
    'an event is late at the receiver': ({ delivered }) => toEnd(delivered, first(delivered, 'room.message.read')),
    'an event is late in a batch': ({ batched }) => toEnd(batched, firstRead(batched)),
  },
  noGaps: {
    'an event is never delivered': ({ delivered }) => remove(delivered, first(delivered, 'message.read')),
    'an event is in no batch': ({ batched }) => remove(batched, firstRead(batched)),
  },
  deliveredAsLogged: {
    'a delivered event is not in the log': ({ log }) => remove(log, first(log, 'message.read')),
    'a delivered event differs from the log': ({ delivered }) => Object.assign(delivered[0], { timestamp: 'never' }),
    "a batch's event differs from the log": ({ batched }) => Object.assign(batched[0].event, { timestamp: 'never' }),
  },
  cursorNeverSkips: {
    'a reader misses an event': ({ followed }) => followed.pop(),
    'a reader gets an event twice': ({ followed }) => followed.push(followed[0]),
  },
  roomsStayApart: {
    "a room's bubble has a direct chat's type": ({ log }) =>
      Object.assign(first(log, 'room.message.sent'), { type: 'message.sent' }),
  },
  promptsKeepSecrets: Object.fromEntries(
    Object.entries({
      "a chat knows another user's": [{ personaId: 'v0p1', userId: 'v0u0' }, '~v0p1_v0u1~'],
      "a chat knows its user's chat with another persona": [{ personaId: 'v0p1', userId: 'v0u0' }, '~v0p0_v0u0~'],
      "a chat knows another user's line in a room": [{ personaId: 'v0p1', userId: 'v0u0' }, '~v0r0_v0u1~'],
      'a chat knows a room that its persona is not in': [{ personaId: 'v0p0', userId: 'v0u0' }, '~v0r0_v0u0~'],
      'a room knows a direct chat': [{ personaId: 'v0p1', roomId: 'v0r0' }, '~v0p1_v0u0~'],
      'a room knows another room': [{ personaId: 'v0p2', roomId: 'v0r0' }, '~v0r1_v0u2~'],
    }).map(([fault, [chat, mark]]) => [fault, ({ prompts }) => Object.assign(prompts[0], { chat, marks: [mark] })]),
  ),
  chatsKeepSecrets: {
    "a bubble has another user's text": ({ delivered }) => change(delivered, 'message.sent', { text: '~v0p0_v0u9~' }),
    "a call has another's result": ({ delivered }) =>
      change(delivered, 'room.action.completed', { result: '~v0p0_v0u0~' }),
    "a stored file has another's description": (evidence) =>
      Object.assign(storedIn(evidence).find(({ id }) => id === uploadIn(evidence).id).attachments[0], {
        description: '~v0p0_v0u9~',
      }),
  },
  draftsStayHome: {
    "a persona sends another's draft": ({ delivered }) =>
      change(delivered, 'room.message.sent', { personaId: 'v0p0' }, isReply),
  },
  filesWhole: {
    'an upload is cut short': (evidence) => spoil(evidence, uploadIn(evidence).file.id, 'other'),
    'a voice note is gone': (evidence) => spoil(evidence, fileSentAs(evidence, 'audio'), null),
    'a picture has other bytes': (evidence) => spoil(evidence, fileSentAs(evidence, 'image'), 'other'),
    'a file outlives its message': (evidence) => {
      const { file } = evidence.accepted.find(({ file, isDeleted }) => file && isDeleted);
      spoil(evidence, file.id, file.sha256);
    },
  },
  filesInPlace: {
    "a file is in another's chat": (evidence) =>
      storedIn(evidence)
        .find(({ roomId }) => roomId)
        .attachments.push({ fileId: uploadIn(evidence).file.id }),
    'a message has lost its file': (evidence) =>
      storedIn(evidence)
        .find(({ id }) => id === uploadIn(evidence).id)
        .attachments.pop(),
  },
  perceivedOnce: {
    'a file is never perceived': ({ log, accepted }) =>
      remove(
        log,
        first(log, 'message.perceived', ({ messageId }) => messageId === accepted[0].id),
      ),
    'a file is perceived twice': ({ log }) => again(log, 'message.perceived'),
    'a second description is stored': (evidence) => {
      storedIn(evidence).find(({ id }) => id === uploadIn(evidence).id).attachments[0].description += '0';
    },
    'the model got another file': (evidence) => Object.assign(uploadIn(evidence).file, { shows: 'another' }),
  },
  oneIdACall: {
    'a draft makes two calls': (evidence) => evidence.calls.push({ ...callIn(evidence, 'succeeded'), id: 'call_copy' }),
    'a call is made for another user': ({ calls }) =>
      Object.assign(
        calls.find(({ roomId }) => roomId),
        { userId: 'v0u1' },
      ),
    'a second try has a new id': ({ invocations }) =>
      invocations.push({ ...invocations[0], id: 'call_new', idempotencyKey: 'call_new' }),
    'a second try has a new key': ({ invocations }) => invocations.push({ ...invocations[0], idempotencyKey: 'new' }),
    'a second try has another body': ({ invocations }) => invocations.push({ ...invocations[0], body: '{}' }),
  },
  callsEndOnce: {
    'a call is announced twice': ({ log }) => again(log, 'action.requested'),
    'a call ends twice': ({ log }) => again(log, 'room.action.completed'),
    'a call never ends': ({ log }) => remove(log, first(log, 'action.completed')),
    'a call is lost': ({ calls }) => calls.pop(),
    'a call succeeds with no answer': ({ invocations }) => Object.assign(invocations[0], { result: null }),
  },
  decisionsHold: {
    'a call runs before its yes': ({ decided }) => {
      for (const decision of decided) decision.at = Infinity;
    },
    'an expired call runs': (evidence) => evidence.invocations.push({ id: callIn(evidence, 'expired', 'operator').id }),
    'a call is denied by nobody': ({ decided }) =>
      remove(
        decided,
        decided.find(({ approve }) => !approve),
      ),
    'a no is overruled': (evidence) => Object.assign(callIn(evidence, 'denied', 'user'), { status: 'succeeded' }),
  },
  outcomesTold: {
    'the model is told only that a call waits': ({ prompts }) => {
      for (const prompt of prompts) prompt.tells = prompt.tells.filter(({ outcome }) => !outcome.includes('denied'));
    },
    'each report is interrupted': ({ log }) => {
      for (const { type, data } of log) if (type === 'room.turn.completed') data.outcome = 'interrupted';
    },
  },
  firedOnce: {
    'a repeating text is said a third time': (evidence) =>
      again(evidence.log, 'message.sent', by(triggerOf(evidence, 'repeating', 'chat')), { messageId: 'msg_again' }),
    'a one-off instruction begins a second turn': (evidence) =>
      again(evidence.log, 'room.turn.completed', by(triggerOf(evidence, 'once', 'room')), { turnId: 'turn_again' }),
    'a one-off trigger never fires': (evidence) => forget(evidence, triggerOf(evidence, 'once', 'chat')),
    'a fan-out misses a chat': (evidence) => forget(evidence, triggerOf(evidence, 'repeating', 'persona')),
    'a fan-out reaches a chat of another persona': (evidence) => triggerOf(evidence, 'once', 'persona').chatIds.pop(),
    'a trigger fires early': (evidence) => {
      triggerOf(evidence, 'repeating', 'room').times[0] += 59_999;
    },
    'the last occurrence is skipped': ({ occurrences }) => Object.assign(occurrences[0], { outcome: 'skipped' }),
  },
  triggersSpeak: {
    'a text is changed': (evidence) =>
      change(evidence.log, 'message.sent', { text: 'other' }, by(triggerOf(evidence, 'repeating', 'chat'))),
    "a turn's end does not name its trigger": (evidence) =>
      change(evidence.log, 'room.turn.completed', { triggerId: undefined }, by(triggerOf(evidence, 'once', 'room'))),
  },
};

test('the checker passes a clean run, catches each planted fault, and names what never happened', async () => {
  const stage = await cleanRun();
  const clean = stage.journal.read('v0');
  expect(check(clean)).toEqual({});

  expect(Object.keys(PLANTED).sort()).toEqual(Object.keys(RULES).sort());
  for (const [rule, faults] of Object.entries(PLANTED))
    for (const [fault, plant] of Object.entries(faults)) {
      const evidence = structuredClone(clean);
      plant(evidence);
      expect.soft(RULES[rule](evidence), fault).not.toEqual([]);
    }

  stage.journal.add('v0', 'followed', clean.followed[0]);
  stage.complaints.push('A request got a 500');
  const { broken } = checkAll(stage, { 'Redis frozen': 0, 'Postgres restarted': 1 }, world.clock.now());
  expect(broken).toEqual({
    cursorNeverSkips: [`v0: the cursor gave ${clean.followed[0]} twice`],
    complaints: ['A request got a 500'],
    neverHappened: expect.arrayContaining(['sleeps', 'events delivered again', 'times Redis frozen']),
  });
  expect(broken.neverHappened).not.toContain('messages');
  expect(broken.neverHappened).not.toContain('times Postgres restarted');
});
