import { iso, type Page } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { PAST } from './copies.ts';
import { type Landmarks, requestsFor } from './requests.ts';

/** The milliseconds of each request or page, by its name. */
export type Times = Map<string, number>;

/** Postgres may settle on another plan at a statement's sixth run. */
const CALLS = 8;

export async function landmarksOf(api: Api): Promise<Landmarks> {
  const firstOf = async (path: string): Promise<string> =>
    (await api.get<Page<{ id: string }>>(path)).data[0]?.id ?? Promise.reject(new Error(`${path} is empty.`));
  const conversationId = await firstOf('/v1/conversations?personaId=chat-0');
  return {
    conversationId,
    messageId: await firstOf(`/v1/conversations/${conversationId}/messages`),
    endpointId: await firstOf('/v1/webhooks'),
    triggerId: await firstOf('/v1/triggers'),
    runId: await firstOf('/v1/story-runs?roomId=room-0'),
  };
}

/**
 * Moves a cursor to the middle of the fleet's past, since no benchmark has time to page there. A cursor is JSON in Base64,
 * with ids, days, times and ordinals. That of the event log is a position.
 */
function deepened(cursor: string, size: number): string {
  if (/^\d+$/.test(cursor)) return String(2 * size);
  const middle = Date.now() - PAST / 2;
  const moved = Buffer.from(cursor, 'base64url')
    .toString()
    .replace(/(?<="[a-z]+_)[0-9a-z]{9}/g, middle.toString(36).padStart(9, '0'))
    .replace(/\d{4}-\d\d-\d\d/g, iso(middle).slice(0, 10))
    .replace(/(?<![\w"-])\d+(?![\w"-])/g, (number) => String(+number > middle ? middle : Math.ceil(+number / 2)));
  return Buffer.from(moved).toString('base64url');
}

/**
 * Times every list: its first page, a page in its middle, and as a key finds it that is bound to a quiet or to a popular
 * persona. A request's figure is the second slowest of its calls.
 */
export async function timeLists(api: Api, landmarks: Landmarks, size: number): Promise<Times> {
  const times: Times = new Map();
  async function time(name: string, caller: Api, path: string): Promise<Partial<Page<unknown>>> {
    const all: number[] = [];
    for (;;) {
      const started = performance.now();
      const answer = await caller.get<Partial<Page<unknown>>>(path);
      if (all.push(performance.now() - started) < CALLS) continue;
      times.set(name, all.sort((a, b) => b - a)[1] as number);
      return answer;
    }
  }

  const requests = requestsFor(landmarks);
  for (const path of requests) {
    const { nextCursor } = await time(path, api, path);
    const deep = nextCursor && `${path}${path.includes('?') ? '&' : '?'}cursor=${deepened(nextCursor, size)}`;
    if (deep) await time(`${path}, far in`, api, deep);
  }
  for (const personaId of ['chat-0', 'star']) {
    const { key } = await api.post<{ key: string }>('/v1/keys', { role: 'read', personaIds: [personaId] });
    const bound = new Api(api.url, key);
    for (const path of requests.filter((each) => /^\/v1\/(safety\/)?[\w-]+(\?(?!\w+Id=)|$)/.test(each)))
      if ((await bound.raw('GET', path)).status !== 403) await time(`${path}, bound to ${personaId}`, bound, path);
  }
  return times;
}
