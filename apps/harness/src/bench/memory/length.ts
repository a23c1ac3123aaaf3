import { type Bench, type Chat, importChat, settle, textsOf, timed, topTen } from './bench.ts';
import { SYNTHETIC } from './vectors.ts';

/** Makes a chat of the file's texts over and over, in sittings of 30 a day. So each word grows more common with it. */
export function ofLength(bench: Bench, count: number): Chat {
  const texts = textsOf(bench);
  const messages = Array.from({ length: count }, (_, index) => ({
    clientId: `m${index}`,
    author: index % 2 ? ('persona' as const) : ('user' as const),
    text: texts[index % texts.length] as string,
    at: new Date(Date.UTC(2020, 0, 1 + Math.floor(index / 30), 12, index % 30)).toISOString(),
  }));
  return { ...(bench.dialogues[0] as Chat), messages };
}

export async function measureLength(bench: Bench): Promise<void> {
  console.error('Importing, indexing and embedding 33,000 messages');
  const chats = [
    await importChat(bench, ofLength(bench, 3000), { embedding: SYNTHETIC }),
    await importChat(bench, ofLength(bench, 30_000), { embedding: SYNTHETIC }),
  ] as const;
  await settle(bench);
  await bench.postgres.query('vacuum analyze');
  async function compare(way: string): Promise<void> {
    const [short = 0, long = 0] = await timed(bench, {
      [`3,000 messages, ${way}`]: (query) => topTen(bench, chats[0].id, query),
      [`30,000 messages, ${way}`]: (query) => topTen(bench, chats[1].id, query),
    });
    console.log(`Ten times the messages take ${(long / short).toFixed(2)} times as long, ${way}`);
  }
  await compare('hybrid with synthetic vectors');
  for (const { personaId } of chats)
    await bench.kith.api.patch(`/v1/personas/${personaId}`, { models: { memoryExtraction: 'off' } });
  await compare('by words');
}
