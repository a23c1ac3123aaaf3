import type { Delivery, KithEvent, Message, Page, Receipt } from '@kith/contracts';
import type { Receiver } from '@kith/testkit';

export const TEST_KEY = 'test-key-0123456789abcdef';

export interface Answer<T> {
  status: number;
  headers: Headers;
  body: T;
}

let personas = 0;

/** The HTTP API with no client in between, so that tests see what any caller sees. */
export class Api {
  constructor(
    readonly url: string,
    readonly key: string | null = TEST_KEY,
  ) {}

  async raw<T>(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Answer<T>> {
    const asIs = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(this.url + path, {
      method,
      headers: { ...(this.key ? { authorization: `Bearer ${this.key}` } : {}), ...headers },
      body: asIs ? ((body as string | undefined) ?? null) : JSON.stringify(body),
    });
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      body: /json\b(?!l)/.test(response.headers.get('content-type') ?? '') ? JSON.parse(text) : text,
    };
  }

  async #ok<T>(method: string, path: string, body?: unknown): Promise<T> {
    const answer = await this.raw<T>(method, path, body);
    if (answer.status >= 300)
      throw new Error(`${method} ${path} gave ${answer.status}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  get = <T>(path: string): Promise<T> => this.#ok('GET', path);
  post = <T>(path: string, body: unknown = {}): Promise<T> => this.#ok('POST', path, body);
  put = <T>(path: string, body: unknown): Promise<T> => this.#ok('PUT', path, body);
  patch = <T>(path: string, body: unknown): Promise<T> => this.#ok('PATCH', path, body);
  delete = <T>(path: string): Promise<T> => this.#ok('DELETE', path);

  /** Every page of a list. */
  async all<T>(path: string): Promise<T[]> {
    const items: T[] = [];
    for (let cursor: string | null = ''; cursor !== null; ) {
      const page: Page<T> = await this.get(
        `${path}${path.includes('?') ? '&' : '?'}limit=1000${cursor && `&cursor=${cursor}`}`,
      );
      items.push(...page.data);
      cursor = page.data.length > 0 ? page.nextCursor : null;
    }
    return items;
  }

  /** Makes a persona that is always free and answers at once, unless `settings` say otherwise. Gives its id. */
  async persona(settings: object = {}): Promise<string> {
    const usual = {
      id: `persona-${++personas}`,
      displayName: 'Mina',
      seed: 'Mina is a florist.',
      pace: 'instant',
      routine: [],
      disclosure: 'host',
    };
    return (await this.post<{ id: string }>('/v1/personas', { ...usual, ...settings })).id;
  }

  say(personaId: string, text: string, more: object = {}): Promise<Receipt> {
    return this.post('/v1/messages', { personaId, userId: 'ana', text, ...more });
  }

  async subscribe(receiver: Receiver, settings: object = {}): Promise<string> {
    const { id, secret } = await this.post<{ id: string; secret: string }>('/v1/webhooks', {
      url: receiver.url,
      ...settings,
    });
    receiver.secret = secret;
    return id;
  }

  events(conversationId: string): Promise<KithEvent[]> {
    return this.all(`/v1/events?conversationId=${conversationId}`);
  }

  /** Leaves out what an endpoint's deliveries show as dropped. A busy machine can miss a typing event's one short try. */
  async withoutDropped(webhookId: string, events: KithEvent[]): Promise<KithEvent[]> {
    const dropped = await this.all<Delivery>(`/v1/webhooks/${webhookId}/deliveries?status=dropped`);
    return events.filter(({ id, type }) => type !== 'typing.started' || !dropped.some(({ eventId }) => eventId === id));
  }

  /** What the persona has said, in order. */
  async bubbles(conversationId: string): Promise<string[]> {
    const messages = await this.all<Message>(`/v1/conversations/${conversationId}/messages`);
    return messages.filter(({ author }) => author === 'persona').map(({ text }) => text);
  }
}
