import { type Bench, importChat, settle, timesOf, topTen } from './bench.ts';
import type { Dialogue } from './locomo.ts';

type Question = Dialogue['questions'][number];

export const shareFound = ({ evidence }: Question, hits: { clientId: string | null }[]): number =>
  evidence.filter((id) => hits.some(({ clientId }) => clientId === id)).length / evidence.length;

export const percent = (shares: number[]): string =>
  `${((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(1)}%`;

/** Imports the file's conversations, and gives a function that measures their recall@10 with the models that it is given. */
export async function recallWith(
  bench: Bench,
  models: object,
): Promise<(name: string, more?: object) => Promise<void>> {
  const chats: { id: string; personaId: string; questions: Question[] }[] = [];
  for (const dialogue of bench.dialogues)
    chats.push({ ...(await importChat(bench, dialogue, models)), questions: dialogue.questions });
  await settle(bench);

  return async (name, more) => {
    const results: { category: number; share: number; ms: number }[] = [];
    for (const [index, { id, personaId, questions }] of chats.entries()) {
      console.error(`Conversation ${index + 1} of ${chats.length}, ${name}: ${questions.length} questions`);
      if (more)
        await bench.kith.api.patch(`/v1/personas/${personaId}`, {
          models: { memoryExtraction: 'off', ...models, ...more },
        });
      for (const question of questions) {
        const started = performance.now();
        const share = shareFound(question, await topTen(bench, id, question.question));
        results.push({ category: question.category, share, ms: performance.now() - started });
      }
    }
    const scoreOf = (own: typeof results): string => percent(own.map(({ share }) => share));
    const categories = [...new Set(results.map(({ category }) => category))]
      .sort()
      .map((category) => `${category}: ${scoreOf(results.filter((result) => result.category === category))}`);
    const times = timesOf(results.map(({ ms }) => ms));
    console.log(
      `Evidence recall@10 ${name}: ${scoreOf(results)} over ${results.length} questions (by category ${categories.join(', ')}); ${times}`,
    );
  };
}
