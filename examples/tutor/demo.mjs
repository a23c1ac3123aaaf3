// Plays a learner's week in a few seconds: the triggers of enrol.mjs, each with a time that is nearly now.
//   kith personas apply examples/tutor
//   KITH_API_KEY=... node examples/tutor/demo.mjs
import { KithClient } from 'kith/client';
import { planFor, register, save } from './plan.mjs';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const userId = `learner-${Date.now()}`;
const conversationId = await register(kith, userId, 'America/Chicago');
const plan = planFor({ hour: 16, minute: 30 });
const events = kith.stream({ conversationId, cursor: '0' })[Symbol.asyncIterator]();

/** Prints the chat up to the first event that `isLast` accepts. Quoting keeps control characters from the terminal. */
async function watchUntil(isLast) {
  for (;;) {
    const { type, data } = (await events.next()).value;
    if (type.endsWith('.failed')) throw new Error(`${type}: ${data.detail}`);
    if (type === 'message.received') console.log(`  Learner: ${JSON.stringify(data.text)}`);
    if (type === 'message.sent') console.log(`  ${data.kind ? '[notice]' : 'Tutor'}: ${JSON.stringify(data.text)}`);
    if (type === 'digest.ready') console.log(`  For the guardian: ${JSON.stringify(data.text)}`);
    if (isLast(type)) return;
  }
}

const soon = () => ({ at: new Date(Date.now() + 2000).toISOString() });
const hasten = (name, when) => save(kith, conversationId, name, { ...plan[name], when });

console.log('The check-in');
await hasten('check-in', soon());
await watchUntil((type) => type === 'turn.completed');
const text = 'I finished the fractions worksheet. Dividing them is still hard.';
await kith.request('post', '/v1/messages', { body: { personaId: 'maths-tutor', userId, text } });
await watchUntil((type) => type === 'turn.completed');

console.log('The nudge, after a silence');
await hasten('nudge', { afterSilenceSeconds: 2 });
await watchUntil((type) => type === 'message.sent');

console.log('The weekly digest');
await hasten('digest', soon());
await watchUntil((type) => type === 'digest.ready');
await events.return();
