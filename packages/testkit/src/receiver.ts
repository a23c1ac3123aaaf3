import type { ServerResponse } from 'node:http';
import type { EventBatch, KithEvent } from '@kith/contracts';
import { Webhook } from 'standardwebhooks';
import { type Arrival, LocalServer, Raw } from './http.ts';
import { Inbox } from './inbox.ts';

type Respond = (event: KithEvent, response: ServerResponse) => Raw | undefined | Promise<Raw | undefined>;

const OK: Respond = () => new Raw(204);

/**
 * A webhook consumer as the docs describe one: it verifies each request, and drops events that it has seen. It takes a
 * batch's events one by one, and stops at the first that `respond` does not accept.
 */
export class Receiver {
  /** Every request, repeats and refused ones too. `event` is the first of its `events`. */
  readonly requests = new Inbox<Arrival & { event: KithEvent; events: KithEvent[] }>();
  /** The events that it took, once each. */
  readonly events = new Inbox<KithEvent>();
  secret = '';
  /** For a sender whose clock jumps: the signature is checked, but not its age. */
  anyTime = false;
  respond: Respond = OK;
  readonly #seen = new Set<string>();
  readonly server = new LocalServer(async (arrival, response) => {
    const body: KithEvent | EventBatch = JSON.parse(arrival.body);
    const events = 'events' in body ? body.events : [body];
    this.requests.add({ ...arrival, event: events[0] as KithEvent, events });
    if (!this.verifies(arrival, this.secret) || arrival.headers['webhook-id'] !== body.id)
      return new Raw(401, 'Bad signature');
    let answer: Raw | undefined;
    for (const event of events) {
      answer = await this.respond(event, response);
      if (!answer || answer.status >= 300) break;
      if (this.#seen.has(event.id)) continue;
      this.#seen.add(event.id);
      this.events.add(event);
    }
    return answer;
  });

  static async start(): Promise<Receiver> {
    const receiver = new Receiver();
    await receiver.server.start();
    return receiver;
  }

  get url(): string {
    return `${this.server.origin}/hook`;
  }

  verifies({ body, headers }: Arrival, secret: string): boolean {
    const given = headers as Record<string, string>;
    try {
      const webhook = new Webhook(secret);
      if (!this.anyTime) return Boolean(webhook.verify(body, given));
      const expected = webhook.sign(
        given['webhook-id'] ?? '',
        new Date(Number(given['webhook-timestamp']) * 1000),
        body,
      );
      return given['webhook-signature']?.split(' ').includes(expected) ?? false;
    } catch {
      return false;
    }
  }

  of(conversationId: string): KithEvent[] {
    return this.events.items.filter(({ data }) => 'conversationId' in data && data.conversationId === conversationId);
  }

  /** Resolves once a turn has settled this message. */
  settled(messageId: string, patienceMs?: number): Promise<KithEvent> {
    return this.events.find(
      (event) => event.type === 'turn.completed' && event.data.messageIds.includes(messageId),
      patienceMs,
    );
  }

  reset(): void {
    this.respond = OK;
    this.requests.items.length = 0;
    this.events.items.length = 0;
  }
}
