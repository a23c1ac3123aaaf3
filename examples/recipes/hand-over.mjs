// A help desk in a terminal: node examples/recipes/hand-over.mjs PERSONA_ID
import { createInterface } from 'node:readline';
import { KithClient } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const [personaId] = process.argv.slice(2);

await kith.request('put', '/v1/personas/{id}/actions/{name}', { id: personaId, name: 'hand_off', body: {} });

/** The conversations that a human has taken over, by user id. */
const taken = new Map();

async function watch() {
  const onConnection = (open) => open && console.log('Ready. Type "USER TEXT" to answer, or "USER /back".');
  for await (const { type, data } of kith.stream({ personaId, onConnection })) {
    if (type === 'action.completed' && data.name === 'hand_off' && data.status === 'succeeded') {
      taken.set(data.userId, data.conversationId);
      console.log(`${data.userId} needs a human.`);
    }
    // Quoting keeps a user's control characters away from the terminal.
    if (type === 'message.received' && taken.has(data.userId))
      console.log(`${data.userId}: ${JSON.stringify(data.text)}`);
  }
}
watch();

for await (const line of createInterface({ input: process.stdin })) {
  const [, userId, text] = /^(\S+)\s+(\S.*)/.exec(line) ?? [];
  const id = taken.get(userId);
  if (!id) console.log('Start the line with a user who needs a human.');
  else if (text === '/back') {
    await kith.request('patch', '/v1/conversations/{id}', { id, body: { paused: false } });
    taken.delete(userId);
  } else await kith.request('post', '/v1/conversations/{id}/messages', { id, body: { author: 'operator', text } });
}
process.exit();
