import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventBatch, KithEvent } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { type Arrival, completion, LocalServer, Raw } from '@kith/testkit';
import { Agent } from 'undici';

export interface Chat {
  personaId: string;
  userId: string;
}

export interface Bubble {
  turnId: string;
  /** From the event's timestamp until the receiver had it. */
  travelMs: number;
}

const answer = (content: object): Raw => new Raw(200, completion(JSON.stringify(content)));
/** This reply is too short to count as a repeat, so each turn is one model call. */
const REPLY = answer({ messages: ['sounds good, tell me more'] });
const TAKEN = new Raw(204);
const SLEEP = answer({ facts: [], summary: 'They talked about their days.' });

/**
 * The model, the receiver and the callers. They share the machine with what is measured, so they do as little as they
 * can: the model does not parse its prompt, and the receiver verifies each signature and keeps only counts.
 */
export class Outside {
  modelMs = 0;
  secret = '';
  readonly received = { requests: 0, events: 0 };
  readonly #callers = new Agent({ connections: 128 });
  readonly #waiting = new Map<string, (bubble: Bubble) => void>();

  readonly model = new LocalServer(async ({ body }) => {
    if (this.modelMs > 0) await sleep(this.modelMs);
    return body.includes('"name":"memory_extraction"') ? SLEEP : REPLY;
  });

  readonly receiver = new LocalServer((arrival) => {
    if (!this.#verifies(arrival)) throw new Error('A webhook had a bad signature.');
    const body: KithEvent | EventBatch = JSON.parse(arrival.body);
    this.received.requests += 1;
    for (const event of 'events' in body ? body.events : [body]) this.#take(event);
    return TAKEN;
  });

  #take({ type, timestamp, data }: KithEvent): void {
    this.received.events += 1;
    if (type !== 'message.sent') return;
    const key = `${data.personaId} ${data.userId}`;
    const waiter = this.#waiting.get(key);
    if (!waiter) throw new Error(`${key} got a bubble that answers nothing.`);
    this.#waiting.delete(key);
    waiter({ turnId: data.turnId ?? '', travelMs: Date.now() - Date.parse(timestamp) });
  }

  #verifies({ headers, body }: Arrival): boolean {
    const signature = createHmac('sha256', Buffer.from(this.secret.replace('whsec_', ''), 'base64'))
      .update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`)
      .digest('base64');
    return headers['webhook-signature'] === `v1,${signature}`;
  }

  async start(): Promise<this> {
    await Promise.all([this.model.start(), this.receiver.start()]);
    return this;
  }

  /** Resolves at the 202, to a promise of the reply. */
  async post(origin: string, chat: Chat, text: string): Promise<{ reply: Promise<Bubble> }> {
    const reply = new Promise<Bubble>((resolve) => this.#waiting.set(`${chat.personaId} ${chat.userId}`, resolve));
    const { statusCode, body } = await this.#callers.request({
      origin,
      path: '/v1/messages',
      method: 'POST',
      headers: { authorization: `Bearer ${TEST_KEY}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ...chat, text }),
    });
    const answered = await body.text();
    if (statusCode !== 202) throw new Error(`A message got ${statusCode}: ${answered}`);
    const own = (bubble: Bubble): Bubble => {
      if (bubble.turnId !== JSON.parse(answered).turnId) throw new Error(`${chat.userId} got another turn's bubble.`);
      return bubble;
    };
    return { reply: reply.then(own) };
  }

  async stop(): Promise<void> {
    await Promise.all([this.model.stop(), this.receiver.stop(), this.#callers.destroy()]);
  }
}
