// Prints what personas say, as Kith delivers it. With a Kith running:
//   KITH_API_KEY=... node examples/webhook-consumer.mjs
// It adds itself as an endpoint, and removes that on Ctrl-C. A real consumer is added once, and keeps its secret.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { KithClient, verifyWebhook } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY, PORT = '3000' } = process.env;
if (!KITH_API_KEY) {
  console.error('Set KITH_API_KEY to the key that `kith start` shows.');
  process.exit(1);
}
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });

const server = createServer().listen(Number(PORT), '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}/kith`;
const { id, secret } = await kith.request('post', '/v1/webhooks', { body: { url, events: ['message.sent'] } });

// An event may arrive twice. Keep the ids in your database, so that they outlast a restart.
const seen = new Set();

server.on('request', async (request, response) => {
  let event;
  try {
    event = verifyWebhook(await buffer(request), request.headers, secret);
  } catch {
    return response.writeHead(401).end();
  }
  if (event.type === 'message.sent' && !seen.has(event.id)) {
    const { personaId, userId, kind, text } = event.data;
    console.log(`${kind ?? personaId} to ${userId}: ${text}`);
    seen.add(event.id);
  }
  // Kith sends a conversation's next event only after this answer.
  response.writeHead(204).end();
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await kith.request('delete', '/v1/webhooks/{id}', { id });
    server.close();
    server.closeAllConnections();
  });
}
console.log(`Listening at ${url}`);
