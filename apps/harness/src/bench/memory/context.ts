// The file's questions stand alone, and real ones lean on the messages before them. So each is cut in two here, and its
// start is given as those messages. That shows what they add, and a change of subject shows what they cost.
import { SILENT } from '@kith/contracts';
import { searchMemory } from '@kith/memory';
import { createDatabase, openPostgres } from '@kith/store';
import { type Bench, importChat, settle } from './bench.ts';
import { percent, shareFound } from './recall.ts';

function halves(question: string): { context: string; query: string } {
  const words = question.split(' ');
  const middle = Math.ceil(words.length * 0.6);
  return { context: words.slice(0, middle).join(' '), query: words.slice(middle).join(' ') };
}

const WAYS: Record<string, (question: string, otherTalk: string) => { query: string; context?: string }> = {
  "a question's end alone": (question) => ({ query: halves(question).query }),
  'its end, with its start as the last messages': halves,
  'the whole question, after four messages on something else': (query, context) => ({ query, context }),
};

export async function measureContext(bench: Bench): Promise<void> {
  const db = createDatabase(openPostgres(bench.postgres.url, { size: 2, log: SILENT }));
  const shares = new Map(Object.keys(WAYS).map((name) => [name, [] as number[]]));
  for (const dialogue of bench.dialogues) {
    const { id } = await importChat(bench, dialogue);
    await settle(bench);
    const search = {
      now: Date.now(),
      language: { locale: 'en', timezone: 'UTC' },
      spaces: [],
      conversationId: id,
      names: { user: dialogue.userName, persona: dialogue.personaName },
      skipAlways: 4,
    };
    const otherTalk = dialogue.messages
      .slice(-4)
      .map(({ text }) => text)
      .join('\n');
    for (const question of dialogue.questions)
      for (const [name, way] of Object.entries(WAYS)) {
        const { hits } = await searchMemory(db.hot, { ...search, ...way(question.question, otherTalk) }, 10);
        shares.get(name)?.push(shareFound(question, hits));
      }
  }
  for (const [name, own] of shares) console.log(`Recall@10 of ${name}: ${percent(own)}`);
  await db.close();
}
