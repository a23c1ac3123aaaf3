// Has a persona check in with its active users: node examples/recipes/check-in.mjs PERSONA_ID DAY
import { KithClient } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const [personaId, day] = process.argv.slice(2);
const THREE_DAYS = 3 * 24 * 60 * 60 * 1000;

async function wroteLately(id) {
  for await (const { author, at } of kith.list('/v1/conversations/{id}/messages', { id, query: { order: 'desc' } }))
    if (author === 'user') return Date.now() - Date.parse(at) < THREE_DAYS;
  return false;
}

for await (const { id, userId } of kith.list('/v1/conversations', { query: { personaId } })) {
  if (!(await wroteLately(id))) continue;
  try {
    // The day in the `clientId` allows one check-in a day, however often this script runs.
    const body = { instruction: 'Ask how their day is going.', clientId: `check-in ${day}` };
    await kith.request('post', '/v1/conversations/{id}/openers', { id, body });
    console.log(`${userId}: check-in requested`);
  } catch (error) {
    if (error.code !== 'openers_refused') throw error;
    console.log(`${userId}: skipped, since openers are off`);
  }
}
