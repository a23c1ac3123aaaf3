import { Api, GrammyError, HttpError } from 'grammy';
import { type Arrival, type Platform, PlatformError } from '../platform.ts';
import { arrivalIn } from './updates.ts';

const POLL_SECONDS = 25;

/** grammY types its signals by a polyfill, and takes Node's own as well. */
type Signal = NonNullable<Parameters<Api['getMe']>[0]>;
const theirs = (signal: AbortSignal): Signal => signal as unknown as Signal;

function kindOf({ error_code: status, description, method }: GrammyError): PlatformError['kind'] {
  if (status === 401 || status === 404) return 'unusable';
  // A proxy's answer has no status here.
  if (method !== 'sendMessage' || (status !== 400 && status !== 403)) return 'later';
  return status === 403 || /chat not found/i.test(description) ? 'blocked' : 'refused';
}

/** The cause of a network error quotes the URL, which holds the token. Only its code is kept. */
function rethrow(error: unknown): never {
  if (error instanceof HttpError)
    throw new PlatformError('later', `Telegram cannot be reached (${Object(error.error).code ?? 'no answer'}).`);
  if (!(error instanceof GrammyError)) throw error;
  const kind = kindOf(error);
  const hint = kind === 'unusable' ? ' Check the token.' : '';
  throw new PlatformError(
    kind,
    `Telegram answered ${error.error_code}: ${error.description}.${hint}`,
    error.parameters.retry_after,
  );
}

/** Private chats, by long polling. grammY's own loop confirms an update whose handler failed, so this uses its client alone. */
export class Telegram implements Platform {
  readonly name = 'telegram';
  readonly botId: string;
  /** Telegram asks for at most one message a second in a chat, and 30 in all. Typing shows for 5 s. */
  readonly limits = { textLength: 4096, chatGapMs: 1000, botGapMs: 35, typingRenewMs: 4000 };
  readonly #api: Api;
  readonly #updateIds = new WeakMap<Arrival, number>();
  /** The newest update that was handed out, until it is confirmed. */
  #newest: number | undefined;

  constructor({ token, apiUrl }: { token: string; apiUrl: string }) {
    this.botId = token.split(':')[0] ?? '';
    this.#api = new Api(token, { apiRoot: apiUrl.replace(/\/+$/, ''), timeoutSeconds: POLL_SECONDS + 15 });
  }

  async identify(signal: AbortSignal): Promise<string> {
    return `@${(await this.#api.getMe(theirs(signal)).catch(rethrow)).username}`;
  }

  isUser(userId: string): boolean {
    return /^\d+$/.test(userId);
  }

  /** An offset confirms all before it, so whatever follows an unfinished update comes again, and is passed over. */
  async receive([oldest]: Arrival[], signal: AbortSignal): Promise<Arrival[]> {
    const newest = this.#newest;
    const offset = oldest ? this.#updateIds.get(oldest) : newest && newest + 1;
    const updates = await this.#api
      .getUpdates(
        { ...(offset ? { offset } : {}), timeout: POLL_SECONDS, allowed_updates: ['message', 'my_chat_member'] },
        theirs(signal),
      )
      .catch(rethrow);
    // No offset outlasts a quiet poll: after a quiet week ids start anew at random, and it could confirm what was never seen.
    this.#newest = updates.at(-1)?.update_id;
    return updates
      .filter(({ update_id: id }) => id > (newest ?? 0))
      .flatMap((update) => {
        const arrival = arrivalIn(update);
        if (arrival) this.#updateIds.set(arrival, update.update_id);
        return arrival ?? [];
      });
  }

  /** With no `parse_mode`, nothing is markup. With a preview, Telegram would fetch whatever link a model wrote. */
  async send(userId: string, text: string): Promise<void> {
    await this.#api.sendMessage(userId, text, { link_preview_options: { is_disabled: true } }).catch(rethrow);
  }

  async showTyping(userId: string, signal: AbortSignal): Promise<void> {
    await this.#api.sendChatAction(userId, 'typing', {}, theirs(signal)).catch(rethrow);
  }
}
