// Times the 202 of a line in a room of 2 personas and in one of 50. The two take turns, so that both meet the same load.
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, type Room } from '@kith/contracts';
import type { Installation } from '@kith/fixtures/installation';
import { median, quantile } from '../quantile.ts';

const WARM_UP = 30;
const PEOPLE = 5;

interface Kind {
  name: string;
  text: string;
  lines: number;
  room?: object;
}

const KINDS: Kind[] = [
  { name: 'A line for nobody', text: 'the weather has turned, and the bus was late again', lines: 300 },
  { name: 'A line for one persona', text: 'Speaker1, was the bus late again?', lines: 300 },
  { name: 'A line that draws a volunteer', text: 'does anyone know about topic1x7?', lines: 300 },
  { name: 'A line for all, in `all`', text: 'the bus was late again', lines: 30, room: { respond: 'all' } },
];

/** Makes a full cast, each with as many nicknames and keywords as a persona may have. */
async function addCast({ api }: Installation): Promise<string[]> {
  const ids: string[] = [];
  for (let at = 0; at < LIMITS.roomPersonas; at++) {
    const numbered = (stem: string, length: number): string[] =>
      Array.from({ length }, (_, number) => `${stem}${at}x${number}`);
    const inRooms = { nicknames: numbered('nick', LIMITS.nicknames), keywords: numbered('topic', LIMITS.keywords) };
    // At this pace a turn waits before it writes, so the time is that of accepting and not of the replies beside it.
    ids.push(await api.persona({ displayName: `Speaker${at} Family${at}`, pace: 'human', inRooms }));
  }
  return ids;
}

async function timeKind({ api }: Installation, cast: string[], { name, text, lines, room }: Kind): Promise<void> {
  const runs: { path: string; times: number[] }[] = [];
  for (const personaIds of [cast.slice(0, 2), cast]) {
    const { id } = await api.post<Room>('/v1/rooms', { personaIds, ...room });
    runs.push({ path: `/v1/rooms/${id}`, times: [] });
  }
  for (let at = 0; at < WARM_UP + lines; at++)
    for (const { path, times } of at % 2 ? runs.toReversed() : runs) {
      const started = performance.now();
      await api.post(`${path}/messages`, { userId: `person-${at % PEOPLE}`, text });
      if (at >= WARM_UP) times.push(performance.now() - started);
    }
  for (const { path } of runs) await api.delete(path);

  const [small = [], large = []] = runs.map(({ times }) => times);
  const shown = (times: number[]): string =>
    `p50 ${median(times).toFixed(1)} ms, p95 ${quantile(times, 0.95).toFixed(1)} ms`;
  const ratio = (median(large) / median(small)).toFixed(2);
  console.log(`${name}: ${ratio} times as long with 50 personas (${shown(large)}) as with 2 (${shown(small)})`);
}

export async function measureAccept(kith: Installation): Promise<void> {
  console.error('Making 50 personas');
  const cast = await addCast(kith);
  while ((await kith.api.all<{ status: string }>('/v1/personas')).some(({ status }) => status === 'preparing'))
    await sleep(200);
  for (const kind of KINDS) await timeKind(kith, cast, kind);
  console.log('The target is at most 1.5 times, except in `all`, which opens a turn for each persona');
}
