// Two players spend an evening with the three personas of an inn, who share one world:
//   kith collections sync examples/inn/world --id harrow
//   kith personas apply examples/inn/cast
//   KITH_API_KEY=... node examples/inn/play.mjs
import { setTimeout as sleep } from 'node:timers/promises';
import { KithClient } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const id = 'inn';

const room = {
  id,
  name: 'The Lantern Inn',
  personaIds: ['marta', 'oswin', 'tavi'],
  collections: ['harrow'],
  context: 'It is a foggy evening in the common room of the Lantern Inn. Two travellers have just come in.',
};
await kith.request('post', '/v1/rooms', { body: room }).catch((error) => {
  if (error.code !== 'room_exists') throw error;
});

const ranger = { userId: 'player-1', userName: 'Wren' };
const scholar = { userId: 'player-2', userName: 'Corvin' };
const lines = [
  { ...ranger, text: 'Good evening, Marta. How much does a bed cost?' },
  { ...scholar, text: 'Ferryman, when does the ferry cross the lake?' },
  { ...scholar, text: 'Wren, did you bring the rope?' },
  { ...ranger, text: 'What is the story of the bell?', mentions: ['tavi'] },
];

/** A real game would follow `kith.stream({ roomId })`. This one only has to know when the next player may speak. */
async function untilQuiet() {
  for (;;) {
    const { turns, choosing } = await kith.request('get', '/v1/rooms/{id}', { id });
    if (!choosing && turns.every(({ deferred, failure }) => deferred || failure)) return;
    await sleep(200);
  }
}

for (const line of lines) {
  const receipt = await kith.sendRoomMessage(id, line);
  console.log(`${line.userName} (to ${receipt.addressedTo.join(', ') || 'no persona'}): ${line.text}`);
  await untilQuiet();
  const replies = [];
  for await (const message of kith.list('/v1/rooms/{id}/messages', { id, query: { order: 'desc' } })) {
    if (message.id === receipt.id) break;
    replies.unshift(message);
  }
  // Quoting keeps a model's control characters away from the terminal.
  for (const { author, name, text } of replies)
    console.log(`  ${author === 'system' ? '[notice]' : name}: ${JSON.stringify(text)}`);
}
