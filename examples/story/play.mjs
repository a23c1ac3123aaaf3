// A night at a lighthouse, in which you make one choice and give one approval. It needs no model key:
//   kith personas apply examples/story/cast
//   kith stories apply examples/story/wreck.yaml
//   KITH_API_KEY=... node examples/story/play.mjs
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { KithClient, verifyWebhook } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });

// The game answers the story's action. Its result chooses the next branch.
let secret;
const game = createServer(async (request, response) => {
  try {
    const call = verifyWebhook(await text(request), request.headers, secret);
    response.end(JSON.stringify({ survivors: call.data.arguments.rowers + 1 }));
  } catch {
    response.writeHead(401).end();
  }
});
await once(game.listen(0, '127.0.0.1'), 'listening');
({ secret } = await kith.request('put', '/v1/personas/{id}/actions/{name}', {
  id: 'joss',
  name: 'launch_boat',
  body: {
    description: 'Launches the lifeboat.',
    parameters: { type: 'object', properties: { rowers: { type: 'integer', minimum: 1 } }, required: ['rowers'] },
    url: `http://127.0.0.1:${game.address().port}`,
    approval: 'operator',
  },
}));

const terminal = createInterface({ input: process.stdin });
const typed = terminal[Symbol.asyncIterator]();

/** Asks until the player types one of the options. When the input has ended, it takes the last. */
async function choose(question, options) {
  for (;;) {
    console.log(`${question} Type ${options.join(' or ')}.`);
    const { value = options.at(-1) } = await typed.next();
    const answer = value.trim().toLowerCase();
    if (options.includes(answer)) return answer;
  }
}

const room = { name: 'Gannet Rock', personaIds: ['ilse', 'joss'] };
const { id: roomId } = await kith.request('post', '/v1/rooms', { body: room });
// The stream starts from a cursor that is older than the run, so it misses nothing.
const { nextCursor: cursor } = await kith.request('get', '/v1/events', { query: { roomId } });
const run = await kith.request('post', '/v1/stories/{id}/runs', { id: 'wreck', body: { roomId } });
console.log(`Watch it at ${KITH_URL}/#/stories/wreck/${run.id}\n`);

for await (const { type, data } of kith.stream({ roomId, cursor })) {
  // Quoting keeps a model's control characters away from the terminal.
  if (type === 'room.message.sent') console.log(`${data.name ?? '[notice]'}: ${JSON.stringify(data.text)}`);
  if (type === 'room.story.beat' && data.beatId === 'ask') {
    const plan = await choose('What do you do?', ['boat', 'lamp']);
    await kith.request('patch', '/v1/rooms/{id}', { id: roomId, body: { state: { plan } } });
  }
  if (type === 'room.action.requested') {
    const approve = (await choose('May the boat go out in this sea?', ['yes', 'no'])) === 'yes';
    await kith
      .request('post', '/v1/action-calls/{id}/decision', { id: data.callId, body: { approve } })
      .catch((error) => {
        // Someone may have decided it in the console.
        if (error.code !== 'already_decided') throw error;
      });
  }
  if (type === 'room.story.failed') throw new Error(`The story failed: ${data.detail}`);
  if (type === 'room.story.completed') break;
}

const { state } = await kith.request('get', '/v1/rooms/{id}', { id: roomId });
console.log(`\nThe end. ${state.rescued ? 'You brought the crew home.' : 'The ship found its own way.'}`);
terminal.close();
game.close();
