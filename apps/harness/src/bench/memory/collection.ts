import type { Collection } from '@kith/contracts';
import { seededRandom } from '@kith/testkit';
import { type Bench, settle, textsOf, timed } from './bench.ts';

const DOCUMENTS = 10;
const SECTIONS = 10_000;

/** Writes a document whose sections are each one passage: four of the file's texts, picked at random. */
function documentOf(texts: string[], number: number): string {
  const random = seededRandom(number);
  const text = (): string => (texts[Math.floor(random() * texts.length)] as string).replace(/[\s#`<]+/g, ' ');
  const section = (index: number): string =>
    `## Part ${number}.${index}\n\nNotes: ${[text(), text(), text(), text()].join(' ').slice(0, 750)}\n`;
  return Array.from({ length: SECTIONS }, (_, index) => section(index)).join('\n');
}

/** Times whole turns, from the POST to the webhook, of a persona with a large collection and of one without. */
export async function measureCollection(bench: Bench): Promise<void> {
  const { api, receiver } = bench.kith;
  const texts = textsOf(bench);
  console.error(`Uploading ${DOCUMENTS} documents`);
  const started = performance.now();
  await api.post('/v1/collections', { id: 'large' });
  for (let number = 1; number <= DOCUMENTS; number++)
    await api.put(`/v1/collections/large/documents/${number}.md`, documentOf(texts, number));
  await settle(bench);
  const { passages } = await api.get<Collection>('/v1/collections/large');
  console.log(`${passages} passages were read and indexed in ${Math.round((performance.now() - started) / 1000)} s`);
  await bench.postgres.query('vacuum analyze');

  await api.subscribe(receiver, { events: ['turn.completed'] });
  let users = 0;
  async function turnsOf(collections: string[]): Promise<(text: string) => Promise<unknown>> {
    const personaId = await api.persona({ collections });
    // Each user writes five messages, so most turns have a few before them.
    return async (text) =>
      receiver.settled((await api.say(personaId, text, { userId: `u${Math.floor(users++ / 10)}` })).id);
  }
  const [bare = 0, drawing = 0] = await timed(bench, {
    'A turn with no collection': await turnsOf([]),
    'A turn with that collection, by words': await turnsOf(['large']),
  });
  console.log(`The collection adds ${(drawing - bare).toFixed(1)} ms to a turn`);
}
