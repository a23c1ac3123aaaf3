import { type Arrival, freePort, LocalServer, Raw } from '../../http.ts';
import { Inbox } from '../../inbox.ts';
import type { ChatImitation } from '../imitation.ts';
import { botError, type Fields, ok } from './answers.ts';
import { FakeBot } from './bot.ts';
import { METHODS } from './methods.ts';

export interface BotCall {
  token: string;
  method: string;
  body: Fields;
  /** The Bot API's error code, or 200. */
  status: number;
}

const JSON_FIELDS = ['caption_entities', 'reply_parameters', 'reply_markup'];

/** Reads a call's parameters. `Response.formData` cannot, since it refuses the unquoted file names that Telegram takes. */
function fieldsIn({ headers, body, bytes }: Arrival): Fields {
  const [, boundary] = /boundary=(.+)/.exec(headers['content-type'] ?? '') ?? [];
  if (!boundary) return JSON.parse(body || '{}');
  const fields: Fields = {};
  for (const part of bytes.toString('latin1').split(`--${boundary}`).slice(1, -1)) {
    const head = part.slice(0, part.indexOf('\r\n\r\n'));
    const value = Buffer.from(part.slice(head.length + 4, -2), 'latin1');
    const [, name = ''] = /; ?name="(.*?)"/.exec(head) ?? [];
    if (head.includes('filename=')) fields[name] = value;
    else fields[name] = JSON_FIELDS.includes(name) ? JSON.parse(String(value)) : String(value);
  }
  for (const kind of ['photo', 'voice', 'document']) {
    const value = fields[kind];
    if (typeof value !== 'string' || !value.startsWith('attach://')) continue;
    const name = value.slice('attach://'.length);
    fields[kind] = fields[name];
    delete fields[name];
  }
  return fields;
}

/** A local server that speaks the Telegram Bot API, as far as the bridge uses it. */
export class TelegramServer implements ChatImitation {
  readonly name = 'telegram';
  readonly can = { reply: true, tellDeletions: false, showTyping: true, speakAsCast: false, findSent: false };
  readonly bots = new Map<string, FakeBot>();
  /** Each call, once its answer is known. */
  readonly calls = new Inbox<BotCall>();
  /** Stands between the server and its caller. `answer` carries the call out. A download is the method `file`. */
  intercept: (method: string, answer: () => Promise<Raw>, body: Fields) => Promise<Raw> | Raw = (_, answer) => answer();

  readonly server = new LocalServer(async (arrival, response) => {
    const [, download, token = '', rest = ''] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(arrival.path) ?? [];
    const [method, body] = download ? ['file', { path: rest }] : [rest, fieldsIn(arrival)];
    try {
      const raw = await this.intercept(method, () => this.#answer(token, method, body), body);
      this.calls.add({ token, method, body, status: raw.status });
      return raw;
    } catch {
      response.destroy();
      return undefined;
    }
  });

  async #answer(token: string, method: string, body: Fields): Promise<Raw> {
    const bot = this.bots.get(token);
    if (!bot || bot.revoked) return botError(401, 'Unauthorized');
    if (method === 'getUpdates') return bot.getUpdates(body);
    const file = method === 'file' && bot.files.get(String(body.path).replace('files/', ''));
    if (file) return new Raw(200, file, { 'content-type': 'application/octet-stream' });
    const run = METHODS[method];
    try {
      return run ? ok(await run(bot, body)) : botError(404, 'Not Found');
    } catch (error) {
      if (error instanceof Raw) return error;
      throw error;
    }
  }

  async start(): Promise<void> {
    this.server.port ||= await freePort();
    await this.server.start();
  }

  async stop(): Promise<void> {
    for (const bot of this.bots.values()) bot.disconnect();
    await this.server.stop();
  }

  addBot(): FakeBot {
    const bot = new FakeBot(`${1000 + this.bots.size}:secret-part_of-the-token`, () => this.server.origin);
    this.bots.set(bot.token, bot);
    return bot;
  }
}
