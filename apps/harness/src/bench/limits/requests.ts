// The heaviest requests that the limits allow. Each sets itself up, and gives the part that a bystander is timed beside.
import { setTimeout as sleep } from 'node:timers/promises';
import { iso, LIMITS, type Receipt } from '@kith/contracts';
import { use } from '@kith/fixtures/acting';
import type { Api } from '@kith/fixtures/api';
import type { Installation } from '@kith/fixtures/installation';
import { CARDS, type FileMaker, YAML } from './files.ts';
import { ANY_TEXT, type Maker, numbered, repeated, wordFor } from './texts.ts';

type Work = () => Promise<unknown>;
export type Heavy = (kith: Installation, personaId: string) => Promise<Work>;

/** Sends a request that may be refused, though never with a 5xx. The body is made before the timing starts. */
function request(api: Api, method: string, path: string, body?: unknown): Work {
  const bytes =
    body instanceof Uint8Array ? body : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body ?? {}));
  return async () => {
    const { status, body: answer } = await api.raw(method, path, method === 'GET' ? undefined : bytes);
    if (status >= 500) throw new Error(`${method} ${path} gave ${status}: ${JSON.stringify(answer)}`);
    return status;
  };
}

async function ended(api: Api, { turnId }: Receipt): Promise<string> {
  for (;;) {
    const { state, endedAt } = await api.get<{ state: string; endedAt: string | null }>(`/v1/turns/${turnId}`);
    if (endedAt) return state;
    await sleep(500);
  }
}

const importing =
  (make: FileMaker, size: number = LIMITS.fileBytes): Heavy =>
  async ({ api }) =>
    request(api, 'POST', '/v1/personas/import', make(size));

let wordsUsed = 0;
const freshWords = (size: number): string =>
  Array.from({ length: size >> 3 }, () => `${wordFor(wordsUsed++)} `).join('');

/** A message with 20 descriptions. */
const fullMessage = (make: Maker): object => ({
  attachments: Array.from({ length: LIMITS.attachments }, () => ({ type: 'image', description: make(LIMITS.text) })),
  context: make(LIMITS.text),
});

const messaging =
  (make: Maker, count = 1): Heavy =>
  async ({ api }, personaId) => {
    const messages = Array.from({ length: count }, () => fullMessage(make));
    await api.put(`/v1/personas/${personaId}/availability`, { mode: 'offline' });
    return async () => {
      const receipts: Receipt[] = [];
      for (const message of messages) receipts.push(await api.say(personaId, make(LIMITS.text), message));
      await api.delete(`/v1/personas/${personaId}/availability`);
      return ended(api, receipts.at(-1) as Receipt);
    };
  };

const acting =
  (parameters: object, x: unknown): Heavy =>
  async ({ api, model, receiver }, personaId) => {
    const usual = model.scripts.reply;
    model.scripts.reply = (call, response) =>
      call.pending.includes('act') && !call.prompt.includes('yourActions":')
        ? use('book', { x })
        : usual?.(call, response);
    const action = { description: 'Books.', url: receiver.url, parameters: { type: 'object', ...parameters } };
    return async () => {
      await api.put(`/v1/personas/${personaId}/actions/book`, action);
      const state = await ended(api, await api.say(personaId, 'act'));
      Object.assign(model.scripts, { reply: usual });
      return state;
    };
  };

const answering =
  (answer: string): Heavy =>
  async ({ api, model }, personaId) => {
    const usual = model.scripts.reply;
    model.scripts.reply = (call, response) => (call.pending.includes('ramble') ? answer : usual?.(call, response));
    return async () => ended(api, await api.say(personaId, 'ramble'));
  };

const history =
  (count: number): Heavy =>
  async ({ api }, personaId) => {
    const { id } = await api.post<{ id: string }>('/v1/conversations', { personaId, userId: 'ana' });
    const length = Math.floor(LIMITS.bodyBytes / count) - 100;
    const messages = Array.from({ length: count }, (_, n) => ({
      author: 'user',
      text: freshWords(length),
      at: iso(n),
    }));
    return request(api, 'POST', `/v1/conversations/${id}/history`, { messages });
  };

const fullFile: Heavy = async ({ api }, personaId) => {
  const id = `${personaId}-full`;
  const facts = Array.from({ length: 5000 }, (_, n) => ({
    text: `${freshWords(80)}${'and so on '.repeat(380)}`,
    topics: [wordFor(n)],
  }));
  const steps = [
    request(api, 'POST', '/v1/personas/import', { id, displayName: 'A', seed: 'b', routine: [], facts }),
    request(api, 'GET', `/v1/personas/${id}/export?format=yaml`),
    request(api, 'DELETE', `/v1/personas/${id}`),
  ];
  return async () => {
    const statuses: unknown[] = [];
    for (const step of steps) statuses.push(await step());
    return statuses;
  };
};

const posting =
  (path: string, make: (size: number, personaId: string) => unknown): Heavy =>
  async ({ api }, personaId) =>
    request(api, 'POST', path.replace('{id}', personaId), make(LIMITS.bodyBytes, personaId));

const references = Object.fromEntries(Array.from({ length: 170 }, (_, n) => [`p${n}`, { $ref: '#/$defs/a' }]));
const fields = Object.fromEntries(Array.from({ length: 140 }, (_, n) => [`f${n}`, { type: 'string' }]));

export const REQUESTS: Record<string, Heavy> = {
  'card: an archive of macros': importing(CARDS['an archive of macros']),
  'card: lore of macros': importing(CARDS['lore of macros']),
  'card: empty lists': importing(CARDS['empty lists']),
  'card: a large picture': importing(CARDS['a large picture']),
  'YAML: many keys': importing(YAML['many keys']),
  'YAML: short items': importing(YAML['short items'], 1_900_000),
  'file: 5,000 facts in 20 MB are imported, exported and deleted': fullFile,
  'schema: a pattern that backtracks': acting(
    { properties: { x: { pattern: '^([A-Za-z]+ ?)+$' } } },
    `${'a'.repeat(8000)}-`,
  ),
  'schema: a look-ahead that backtracks': acting(
    { properties: { x: { pattern: '^(?=a)(a+)+$' } } },
    `${'a'.repeat(8000)}-`,
  ),
  'schema: 8 KB of references': acting({ properties: references, $defs: { a: { properties: fields } } }, 1),
  'message: 20 descriptions of distinct words': messaging(freshWords),
  'message: 20 descriptions of combining marks': messaging(ANY_TEXT['combining marks'] as Maker),
  'message: 20 descriptions that normalize to eighteen times as much': messaging((size) =>
    repeated('\ufdfa')(size - 1000),
  ),
  'message: 30 such to a sleeping persona': messaging(freshWords, 30),
  'answer: 200,000 characters of open objects': answering(repeated('{"a":')(200_000)),
  'answer: 32,000 characters of short sentences': answering(numbered((word) => `Ok ${word}. `)(31_000)),
  'history: 1,000 messages in 1 MB': history(LIMITS.history),
  'history: 66 messages in 1 MB': history(66),
  'persona: a seed of 100,000 characters that no model reads': posting('/v1/personas', () => ({
    displayName: 'A',
    seed: freshWords(LIMITS.seed),
    models: { initialization: 'off' },
  })),
  'persona: a locale of 1 MB': posting(
    '/v1/personas',
    numbered((word) => `-${word}`, '{"displayName":"A","seed":"b","locale":"en', '"}'),
  ),
  'body: 1 MB of items at fault': posting('/v1/messages', repeated('{},', '{"attachments":[', '{}]}')),
  'body: 1 MB of unknown fields': posting(
    '/v1/messages',
    numbered((word) => `"${word}":1,`, '{', '"a":1}'),
  ),
};
