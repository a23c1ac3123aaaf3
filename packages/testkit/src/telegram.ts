import { type Arrival, LocalServer, Raw } from './http.ts';
import { Inbox } from './inbox.ts';

export interface BotCall {
  token: string;
  method: string;
  body: Record<string, unknown>;
  /** The Bot API's error code, or 200. */
  status: number;
}

type Update = { update_id: number } & Record<string, unknown>;

const ok = (result: unknown): Raw => new Raw(200, { ok: true, result });

export const botError = (status: number, description: string, parameters?: object): Raw =>
  new Raw(status, { ok: false, error_code: status, description, parameters });

const privateChat = (id: number): object => ({ id, type: 'private', first_name: `User ${id}` });
const person = (id: number): object => ({ id, is_bot: false, first_name: `User ${id}`, language_code: 'de' });

/** One bot as Telegram keeps it, with the documented limits: 4,096 characters, a message a second in a chat, 30 in all. */
export class FakeBot {
  /** Those that no `getUpdates` has confirmed. */
  updates: Update[] = [];
  readonly confirmed = new Inbox<number>();
  nextUpdateId = 5000;
  nextMessageId = 1;
  /** What users have been shown. */
  readonly shown = new Inbox<{ chatId: number; text: string; at: number }>();
  readonly blockedBy = new Set<number>();
  #wake: ((answer?: Raw) => void) | undefined;

  constructor(readonly token: string) {}

  push(update: object): void {
    this.updates.push({ update_id: this.nextUpdateId++, ...update });
    this.#wake?.();
  }

  /** A user writes. Gives the message's id. */
  write(userId: number, content: string | object): number {
    const id = this.nextMessageId++;
    const fields = typeof content === 'string' ? { text: content } : content;
    this.push({
      message: { message_id: id, date: 1_800_000_000, chat: privateChat(userId), from: person(userId), ...fields },
    });
    return id;
  }

  block(userId: number): void {
    this.blockedBy.add(userId);
    const member = (status: string): object => ({ status, user: { id: 1, is_bot: true, first_name: 'Bot' } });
    const change = { old_chat_member: member('member'), new_chat_member: member('kicked') };
    this.push({ my_chat_member: { chat: privateChat(userId), from: person(userId), date: 1_800_000_000, ...change } });
  }

  textsTo(userId: number): string[] {
    return this.shown.items.filter(({ chatId }) => chatId === userId).map(({ text }) => text);
  }

  async getUpdates({ offset = 0, limit = 100, timeout = 0 }: Record<string, unknown>): Promise<Raw> {
    this.#wake?.(botError(409, 'Conflict: terminated by other getUpdates request'));
    const done = this.updates.filter((update) => update.update_id < Number(offset));
    this.updates = this.updates.filter((update) => !done.includes(update));
    for (const update of done) this.confirmed.add(update.update_id);
    const ended =
      this.updates.length > 0
        ? undefined
        : await new Promise<Raw | undefined>((resolve) => {
            this.#wake = resolve;
            setTimeout(() => resolve(undefined), Number(timeout) * 1000).unref();
          });
    return ended ?? ok(this.updates.filter((update) => update.update_id >= Number(offset)).slice(0, Number(limit)));
  }

  sendMessage({ chat_id: chat, text }: Record<string, unknown>): Raw {
    const [chatId, at] = [Number(chat), performance.now()];
    if (!Number.isInteger(chatId)) return botError(400, 'Bad Request: chat not found');
    if (this.blockedBy.has(chatId)) return botError(403, 'Forbidden: bot was blocked by the user');
    if (typeof text !== 'string' || text.trim() === '') return botError(400, 'Bad Request: message text is empty');
    if (text.length > 4096) return botError(400, 'Bad Request: message is too long');
    const recent = this.shown.items.filter((shown) => at - shown.at < 990);
    if (recent.length >= 30 || recent.some((shown) => shown.chatId === chatId))
      return botError(429, 'Too Many Requests: retry after 1', { retry_after: 1 });
    this.shown.add({ chatId, text, at });
    return ok({ message_id: this.nextMessageId++, date: 1_800_000_000, chat: privateChat(chatId), text });
  }
}

/** A local server that speaks the Telegram Bot API, as far as the bridge uses it. */
export class TelegramServer {
  readonly bots = new Map<string, FakeBot>();
  /** Each call, once its answer is known. */
  readonly calls = new Inbox<BotCall>();
  /** Stands between the server and its caller. `answer` carries the call out. */
  intercept: (method: string, answer: () => Promise<Raw>, body: BotCall['body']) => Promise<Raw> | Raw = (_, answer) =>
    answer();

  readonly server = new LocalServer(async ({ path, body: text }: Arrival) => {
    const [, token = '', method = ''] = /^\/bot([^/]+)\/(\w+)$/.exec(path) ?? [];
    const body = JSON.parse(text || '{}');
    const raw = await this.intercept(method, async () => this.#answer(token, method, body), body);
    this.calls.add({ token, method, body, status: raw.status });
    return raw;
  });

  #answer(token: string, method: string, body: Record<string, unknown>): Promise<Raw> | Raw {
    const bot = this.bots.get(token);
    if (!bot) return botError(401, 'Unauthorized');
    if (method === 'getMe')
      return ok({ id: Number.parseInt(token, 10), is_bot: true, first_name: 'Bot', username: 'local_bot' });
    if (method === 'getUpdates') return bot.getUpdates(body);
    if (method === 'sendMessage') return bot.sendMessage(body);
    return method === 'sendChatAction' ? ok(true) : botError(404, 'Not Found');
  }

  addBot(): FakeBot {
    const bot = new FakeBot(`${1000 + this.bots.size}:secret-part_of-the-token`);
    this.bots.set(bot.token, bot);
    return bot;
  }
}
