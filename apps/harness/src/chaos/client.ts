import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@kith/contracts';
import type { Answer, Api } from '@kith/fixtures/api';
import type { Stage } from './stage.ts';

const GIVE_UP_AFTER_MS = 120_000;

/** Asks as a careful client does: the same request again, to any gateway, until one answers. */
export class Client {
  #requests = 0;

  constructor(
    readonly gateways: Api[],
    readonly stage: Stage,
  ) {}

  /** Any answer but an `expected` one or a 503 is a fault. After a 500 the request is sent again, so that the run goes on. */
  async ask<T>(expected: number[], method: string, path: string, body?: unknown): Promise<Answer<T>> {
    const deadline = Date.now() + GIVE_UP_AFTER_MS;
    for (let attempt = this.#requests++; Date.now() < deadline; attempt++) {
      const gateway = this.gateways[attempt % this.gateways.length] as Api;
      const answer = await gateway.raw<T>(method, path, body).catch(() => null);
      if (answer && expected.includes(answer.status)) return answer;
      // An edit has to wait once edits have restarted a room's reply too often.
      const mustWait = method === 'PATCH' && answer?.status === 429;
      if (answer && answer.status !== 503 && !mustWait) {
        const request = `${method} ${path} (${answer.headers.get('x-request-id')})`;
        const complaint = `${request} was answered with ${answer.status}: ${JSON.stringify(answer.body)}`;
        if (answer.status < 500) throw new Error(complaint);
        this.stage.complaints.push(complaint);
      }
      await sleep(500);
    }
    throw new Error(`No gateway took ${method} ${path} for two minutes.`);
  }

  async get<T>(path: string): Promise<T> {
    return (await this.ask<T>([200], 'GET', path)).body;
  }

  /** Reads a list page by page. With `goesOn`, it waits at the end of the list for more, for as long as that is true. */
  async *each<T>(path: string, goesOn = (): boolean => false): AsyncGenerator<T> {
    for (let cursor: string | null = ''; cursor !== null; ) {
      const isLast = !goesOn();
      const query = `${path.includes('?') ? '&' : '?'}limit=1000${cursor && `&cursor=${cursor}`}`;
      const page: Page<T> = await this.get(path + query);
      yield* page.data;
      if (!isLast && page.data.length < 1000) await sleep(250);
      cursor = isLast && page.data.length === 0 ? null : page.nextCursor;
    }
  }

  async all<T>(path: string): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this.each<T>(path)) items.push(item);
    return items;
  }
}

/** Looks again and again until something holds, and tells whether it came to that in time. */
export async function waitUntil(
  holds: () => boolean | Promise<boolean>,
  withinMs: number,
  everyMs = 250,
): Promise<boolean> {
  for (const deadline = Date.now() + withinMs; Date.now() < deadline; await sleep(everyMs))
    if (await holds()) return true;
  return false;
}
