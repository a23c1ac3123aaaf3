// Gives a persona of a running Kith the action `book_table`, and answers its calls.
//   KITH_API_KEY=... node examples/action-server.mjs PERSONA_ID
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { KithClient, verifyWebhook } from 'kith/client';

const kith = new KithClient({ url: process.env.KITH_URL ?? 'http://127.0.0.1:4300', apiKey: process.env.KITH_API_KEY });
// Keep these in your database, in the transaction that does the work.
const answers = new Map();
let secret;

function book({ userId, arguments: { people } }) {
  if (people > 8) return [422, 'Our largest table seats eight.'];
  console.log(`Booked for ${userId}: ${people} people`);
  return [200, `Table ${answers.size + 1} is booked.`];
}

const server = createServer(async (request, response) => {
  let call;
  try {
    call = verifyWebhook(await text(request), request.headers, secret);
  } catch {
    return response.writeHead(401).end();
  }
  if (!answers.has(call.id)) answers.set(call.id, book(call.data));
  const [status, body] = answers.get(call.id);
  response.writeHead(status).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

({ secret } = await kith.request('put', '/v1/personas/{id}/actions/{name}', {
  id: process.argv[2],
  name: 'book_table',
  body: {
    description: 'Books a table at the restaurant.',
    parameters: { type: 'object', properties: { people: { type: 'integer', minimum: 1 } }, required: ['people'] },
    url: `http://127.0.0.1:${server.address().port}`,
    approval: 'user',
  },
}));
console.log('Ready. Ask the persona for a table, or with the offline model write: /book_table {"people": 2}');
