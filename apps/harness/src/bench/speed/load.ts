import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@kith/contracts';
import { seededRandom } from '@kith/testkit';
import type { Bubble, Chat } from './outside.ts';
import { sentence } from './population.ts';
import type { Rig, Subject } from './rig.ts';

export interface Timed extends Bubble {
  /** From before the POST until the receiver had the reply. */
  ms: number;
}

const random = seededRandom(2);

/** Sends turns to chats picked at random, one at a time in each chat. */
export class Load {
  readonly #free: Chat[];

  constructor(
    private readonly rig: Pick<Rig, 'outside'>,
    private readonly subject: Subject,
    chats: Chat[],
  ) {
    this.#free = [...chats];
  }

  async turn(): Promise<Timed> {
    const [chat] = this.#free.splice(Math.floor(random() * this.#free.length), 1);
    if (!chat) throw new Error('Every chat is waiting for its reply.');
    const started = performance.now();
    const bubble = await (await this.rig.outside.post(this.subject.url, chat, sentence())).reply;
    this.#free.push(chat);
    return { ...bubble, ms: performance.now() - started };
  }

  /** Keeps `atOnce` turns under way until `count` have been sent. Gives turns a second, the ramps at both ends included. */
  async rate(count: number, atOnce = 100): Promise<number> {
    const started = performance.now();
    let left = count;
    await this.keep(atOnce, () => left-- > 0);
    return (count / (performance.now() - started)) * SECOND;
  }

  /** Keeps `atOnce` turns under way while `more` says so. */
  async keep(atOnce: number, more: () => boolean, onTurn?: () => void): Promise<void> {
    const caller = async (): Promise<void> => {
      while (more()) await this.turn().then(onTurn);
    };
    await Promise.all(Array.from({ length: atOnce }, caller));
  }

  /** One turn at a time, with a pause in which the one before ends. Gives the milliseconds of each. */
  async unloaded(count: number): Promise<number[]> {
    const times: number[] = [];
    while (times.length < count) {
      times.push((await this.turn()).ms);
      await sleep(10);
    }
    return times;
  }

  /** Turns that arrive at random, at a mean rate that no slow answer holds back. */
  async arriving(perSecond: number, more: () => boolean): Promise<Timed[]> {
    const turns: Promise<Timed>[] = [];
    for (let at = performance.now(); more(); at -= (Math.log(1 - random()) * SECOND) / perSecond) {
      if (at > performance.now()) await sleep(at - performance.now());
      turns.push(this.turn());
    }
    return Promise.all(turns);
  }
}

export function forSeconds(seconds: number): () => boolean {
  const end = performance.now() + seconds * SECOND;
  return () => performance.now() < end;
}
