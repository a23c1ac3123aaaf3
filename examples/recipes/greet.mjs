// Has a persona greet a user once: node examples/recipes/greet.mjs PERSONA_ID USER_ID
import { KithClient } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const [personaId, userId] = process.argv.slice(2);

const { id, createdAt } = await kith.request('post', '/v1/conversations', { body: { personaId, userId } });

// An `at` in the past means now, whatever the hour. The same `clientId` with the same content sends nothing new.
const { turnId } = await kith.request('post', '/v1/conversations/{id}/openers', {
  id,
  body: { instruction: 'Welcome them, and ask what brings them here.', at: createdAt, clientId: 'greeting' },
});
console.log(`The greeting is the turn ${turnId}.`);
