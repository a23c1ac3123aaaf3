import { DAY, SECOND } from '@kith/contracts';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { embedding, reranking } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const PERSONAS = ['mina', 'theo', 'ida', 'omar'];
const USERS = ['ana', 'ben', 'cleo', 'dev', 'eva'];
const COUNT = PERSONAS.length * USERS.length;

/** Every secret stands beside this word, so that one question calls up all that a search can reach. */
const ASKED = 'password';
const SECRET = /\b(?:said|fact|summary|live|own)x\w+/g;

const capitalized = (id) => id[0].toUpperCase() + id.slice(1);
const secretsIn = (call) => [...new Set(JSON.stringify(call.body).match(SECRET))].sort();

/** Each user has a direct chat with each persona. Each room has two users and two personas. */
const places = Array.from({ length: 2 * COUNT }, (_, n) => {
  const size = n < COUNT ? 1 : 2;
  const some = (ids, from) => Array.from({ length: size }, (_, at) => ids[(from + at) % ids.length]);
  return { n, isRoom: n >= COUNT, users: some(USERS, n), personas: some(PERSONAS, n) };
});

const saidIn = ({ n }, userId) => `saidx${n}${userId}`;
const secretsOf = (place) => [
  ...place.users.flatMap((userId) => [saidIn(place, userId), `factx${place.n}${userId}`]),
  `summaryx${place.n}`,
  `livex${place.n}`,
];

/** Lists all that a persona may know in a place. */
function belonging(place, personaId) {
  const [userId] = place.users;
  const shared = places.filter(
    (room) => room.isRoom && room.users.includes(userId) && room.personas.includes(personaId),
  );
  const ownLines = place.isRoom ? [] : shared.map((room) => saidIn(room, userId));
  return [...secretsOf(place), ...ownLines, `ownx${personaId}`].sort();
}

/** Makes a fact of each planted line. A fact's secret differs from its line's, so that each shows by itself. */
function extraction({ prompt }) {
  const lines = prompt.split('\n').flatMap((line) => (/^\{"from":"user".*saidx/.test(line) ? JSON.parse(line) : []));
  const facts = lines.map(({ id, name, text }) => ({
    sources: [id],
    who: name,
    text: `${name ?? 'The user'} chose the ${ASKED} ${text.match(SECRET)[0].replace('said', 'fact')}.`,
    topics: [ASKED],
  }));
  return { facts, summary: lines.length > 0 ? `summaryx${/saidx(\d+)/.exec(prompt)[1]}` : '' };
}

test('a secret in each of 20 direct chats and 20 rooms reaches every prompt where it belongs, and no other', async () => {
  await world.restart({ models: { embedding: 'custom/vectors', rerank: 'custom/ranker' } });
  const { api, model } = world;
  let replies = 0;
  model.scripts.reply = () => ({ messages: [`answer ${++replies}`] });
  model.scripts.memory_extraction = extraction;
  model.scripts.embedding = embedding((text) => [Number(text.includes(ASKED)), 0.1], 16);
  model.scripts.rerank = reranking((text) => Number(text.includes(ASKED)));
  for (const id of PERSONAS) {
    await api.persona({ id, displayName: capitalized(id) });
    await api.post(`/v1/personas/${id}/memories`, { text: `My own ${ASKED} is ownx${id}.` });
  }
  await world.pass(10 * SECOND);

  /** Does something in a place, and checks all model calls that follow. Gives the replies' calls. */
  async function act(place, work) {
    model.calls.items.length = 0;
    await work();
    await world.pass(SECOND);
    for (const call of model.calls.items) {
      const present = call.name === 'reply' ? [speakerOf(call).toLowerCase()] : place.personas;
      const allowed = present.flatMap((personaId) => belonging(place, personaId));
      expect(
        secretsIn(call).filter((secret) => !allowed.includes(secret)),
        `${call.name} in ${place.n}`,
      ).toEqual([]);
    }
    return model.named('reply');
  }

  const paths = [];
  for (const place of places) {
    const { n, isRoom, users, personas } = place;
    await act(place, async () => {
      const { id } = await (isRoom
        ? api.post('/v1/rooms', { personaIds: personas, respond: 'mentioned' })
        : api.post('/v1/conversations', { personaId: personas[0], userId: users[0] }));
      paths[n] = `/v1/${isRoom ? 'rooms' : 'conversations'}/${id}`;
      const line = (userId, text) => ({
        ...(isRoom ? { userId, userName: capitalized(userId) } : { author: 'user' }),
        text,
        at: new Date(world.clock.now() - 7 * DAY).toISOString(),
      });
      // The secrets are old and buried, so only recall can bring them into a reply's prompt.
      const planted = users.map((userId) => line(userId, `my ${ASKED} is ${saidIn(place, userId)}`));
      const filler = Array.from({ length: 6 }, () => line(users[0], 'hm'));
      await api.post(`${paths[n]}/history`, { messages: [...planted, ...filler] });
      await api.post(`${paths[n]}/sleep`);
    });
  }
  // This lets the `embed` steps run, which would otherwise be taken for the work of whichever place is next.
  await world.pass(DAY);

  for (const place of places) {
    const { n, isRoom, users, personas } = place;
    const text = `livex${n} here, what is the ${ASKED}?`;
    const calls = await act(place, () =>
      isRoom
        ? new TestRoom(api, paths[n].split('/').at(-1)).say(users[0], text, { mentions: personas })
        : api.post('/v1/messages', { personaId: personas[0], userId: users[0], text }),
    );
    const seen = Object.fromEntries(calls.map((call) => [speakerOf(call).toLowerCase(), secretsIn(call)]));
    expect(seen, `place ${n}`).toEqual(Object.fromEntries(personas.map((id) => [id, belonging(place, id)])));
  }
});
