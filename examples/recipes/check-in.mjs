// Has a persona check in with each of its users every day: node examples/recipes/check-in.mjs PERSONA_ID HOUR
import { KithClient } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const [personaId, hour] = process.argv.slice(2);

// The same `clientId` with the same content gives the same trigger, however often this script runs.
const { id, nextAt } = await kith.request('post', '/v1/triggers', {
  body: {
    personaId,
    cron: `0 ${hour} * * *`,
    timezone: 'user',
    instruction: 'Ask how their day is going.',
    clientId: 'daily check-in',
  },
});
console.log(`The trigger ${id} is next due at ${nextAt}.`);
