// What the parts of the memory benchmark share: a running Kith, and ways to fill and to time it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Memory, Page } from '@kith/contracts';
import type { Installation } from '@kith/fixtures/installation';
import type { ThrowawayPostgres } from '@kith/testkit';
import { quantile } from '../quantile.ts';
import type { Dialogue } from './locomo.ts';

export interface Bench {
  kith: Installation;
  postgres: ThrowawayPostgres;
  dialogues: Dialogue[];
}

export type Chat = Omit<Dialogue, 'questions'>;

export const textsOf = ({ dialogues }: Bench): string[] =>
  dialogues.flatMap(({ messages }) => messages.map(({ text }) => text));

/** Waits until the workers have indexed and embedded all that there is. */
export async function settle({ postgres }: Bench): Promise<void> {
  const waiting = "select from steps where kind in ('index', 'embed', 'ingest') limit 1";
  while ((await postgres.query(waiting)).length > 0) await sleep(200);
}

export async function topTen({ kith }: Bench, id: string, query: string): Promise<Memory[]> {
  const path = `/v1/conversations/${id}/memories?limit=10&query=${encodeURIComponent(query)}`;
  return (await kith.api.get<Page<Memory>>(path)).data;
}

/** Imports a chat for a new persona with these `models`. Sleep is off, so that a search finds only messages. */
export async function importChat(
  { kith: { api } }: Bench,
  { userName, personaName, messages }: Chat,
  models: object = {},
): Promise<{ id: string; personaId: string }> {
  const personaId = await api.persona({ displayName: personaName, models: { memoryExtraction: 'off', ...models } });
  const { id } = await api.post<{ id: string }>('/v1/conversations', { personaId, userId: 'reader', userName });
  for (let at = 0; at < messages.length; at += 1000)
    await api.post(`/v1/conversations/${id}/history`, { messages: messages.slice(at, at + 1000) });
  return { id, personaId };
}

export const timesOf = (times: number[]): string =>
  `p50 ${quantile(times, 0.5).toFixed(1)} ms, p95 ${quantile(times, 0.95).toFixed(1)} ms`;

const WARM_UP = 20;

/** Times several ways to search on the file's questions. They take turns, so that all meet the same load. Gives the medians. */
export async function timed(
  { dialogues }: Bench,
  searches: Record<string, (query: string) => Promise<unknown>>,
  count = 200,
): Promise<number[]> {
  const questions = dialogues.flatMap((dialogue) => dialogue.questions.map(({ question }) => question));
  const runs = Object.entries(searches).map(([name, search]) => ({ name, search, times: [] as number[] }));
  for (let index = 0; index < WARM_UP + count; index++)
    for (const { search, times } of runs) {
      const started = performance.now();
      await search(questions[(index * 7) % questions.length] as string);
      if (index >= WARM_UP) times.push(performance.now() - started);
    }
  for (const { name, times } of runs) console.log(`${name}: ${timesOf(times)}`);
  return runs.map(({ times }) => quantile(times, 0.5));
}
