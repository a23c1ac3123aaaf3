// One persona inside your own program: node examples/library.mjs [folder]
// With a folder, it is stored there. Replies come from the rule-based offline model until you pass `models`.
import { createMemoryStore, Persona } from 'kith';

const memory = await createMemoryStore(process.argv[2]);
const mina = new Persona('Mina', 'Mina is 27 and works as a florist. She has a cat called Miso.', {
  memory,
  timezone: 'Asia/Seoul',
});
console.log(`Stored as ${(await mina.ready()).id}`);

const messageHistory = [];

async function say(time, content) {
  console.log(`you: ${content}`);
  messageHistory.push({ sender: 'user', time, content });
  let datetime = time;
  let reply = await mina.sendMessage({ datetime, messageHistory });
  for (;;) {
    for (const { kind, text } of reply.notices) console.log(`[${kind}] ${text}`);
    if (!reply.blockedUntil) break;
    console.log(`(Mina is ${reply.blockedReason} until ${reply.blockedUntil})`);
    datetime = reply.blockedUntil;
    reply = await mina.sendMessage({ datetime, messageHistory });
  }
  // A real program waits out each delay. This one only moves its clock.
  let at = Date.parse(datetime);
  for (const { text, totalDelaySeconds } of reply.messages) {
    at += totalDelaySeconds * 1000;
    console.log(`Mina, after ${totalDelaySeconds.toFixed(1)} s: ${text}`);
    messageHistory.push({ sender: 'persona', time: new Date(at), content: text });
  }
}

await say('2027-03-01T20:00:00+09:00', 'I live in Porto');
const facts = await mina.sleepMemory({ datetime: '2027-03-02T01:00:00+09:00', messageHistory });
for (const { text } of facts) console.log(`(She remembers: ${text})`);
await say('2027-03-02T03:00:00+09:00', 'where do I live?');

await mina.close();
await memory.close();
