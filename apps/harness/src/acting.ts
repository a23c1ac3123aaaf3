import type { ActionCall, ActionWithSecret, AuditEntry } from '@kith/contracts';
import { type ModelCall, Raw } from '@kith/testkit';
import type { World } from './world.ts';

export const BOOKING = {
  type: 'object',
  properties: { people: { type: 'integer', minimum: 1 }, day: { type: 'string', format: 'date' } },
  required: ['people'],
  additionalProperties: false,
};

/** A model's answer that asks for an action. */
export const use = (name: string, given: object = {}): object => ({
  action: { name, arguments: JSON.stringify(given) },
  messages: [],
});

export const say = (...messages: string[]): object => ({ messages });

/** What the newest line from Kith tells the model. */
export function situationIn({ prompt }: ModelCall): { yourActions?: { id: string; outcome: string }[] } {
  return JSON.parse(prompt.split('\n').findLast((line) => line.startsWith('{"from":"kith","now"')) ?? '{}');
}

type Answer = object | ((call: ModelCall) => unknown);

/** The persona `mina`, a model that gives the answers that it is handed, and the receiver as the action `book`. */
export class Stage {
  readonly #answers: Answer[] = [];
  conversationId = '';

  constructor(private readonly world: World) {}

  async set(book: object | null = {}, persona: object = {}): Promise<this> {
    const { api, model, receiver } = this.world;
    model.scripts.reply = (call) => {
      const answer = this.#answers.shift() ?? say('unscripted');
      return typeof answer === 'function' ? answer(call) : answer;
    };
    await api.persona({ id: 'mina', models: { schedule: 'off', memoryExtraction: 'off' }, ...persona });
    receiver.respond = () => new Raw(200, { table: 7 });
    if (!book) return this;
    const settings = { description: 'Books a table.', parameters: BOOKING, url: receiver.url, ...book };
    receiver.secret = (await api.put<ActionWithSecret>('/v1/personas/mina/actions/book', settings)).secret ?? '';
    return this;
  }

  willAnswer(...answers: Answer[]): void {
    this.#answers.push(...answers);
  }

  /** Posts a message, and runs no step. */
  async post(text: string, ...answers: Answer[]): Promise<string> {
    this.willAnswer(...answers);
    const { conversationId, turnId } = await this.world.api.say('mina', text);
    this.conversationId = conversationId;
    return turnId;
  }

  /** Posts a message, and runs what is due at once. Gives the turn's id. */
  async chat(text: string, ...answers: Answer[]): Promise<string> {
    const turnId = await this.post(text, ...answers);
    await this.world.pass();
    return turnId;
  }

  get prompt(): string {
    return this.world.model.named('reply').at(-1)?.prompt ?? '';
  }

  bubbles(): Promise<string[]> {
    return this.world.api.bubbles(this.conversationId);
  }

  /** Oldest first. */
  async calls(): Promise<ActionCall[]> {
    return (await this.world.api.all<ActionCall>('/v1/action-calls')).reverse();
  }

  /** Each step of a call in the audit log, oldest first, with who took it. */
  async audited(): Promise<string[]> {
    const entries = (await this.world.api.all<AuditEntry>('/v1/audit')).reverse();
    return entries.flatMap(({ action, keyId }) => (action.startsWith('action.') ? `${action.slice(7)} ${keyId}` : []));
  }

  async traced(turnId: string): Promise<string[]> {
    const { trace } = await this.world.api.get<{ trace: { name: string }[] }>(`/v1/turns/${turnId}`);
    return trace.map(({ name }) => name).filter((name) => /^action\.|drafted/.test(name));
  }
}
