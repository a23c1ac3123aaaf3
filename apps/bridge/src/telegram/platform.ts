import { Api, GrammyError, HttpError } from 'grammy';
import { type Arrival, type Platform, PlatformError } from '../platform.ts';
import { arrivalIn } from './updates.ts';

const POLL_SECONDS = 25;

/** grammY declares its signals with a polyfill's type, but accepts Node's own at run time. */
type Signal = NonNullable<Parameters<Api['getMe']>[0]>;
const grammySignal = (signal: AbortSignal): Signal => signal as unknown as Signal;

function kindOf({ error_code: status, description, method }: GrammyError): PlatformError['kind'] {
  if (status === 401 || status === 404) return 'unusable';
  // An answer from a proxy has no Telegram error code, and so counts as `later`.
  if (method !== 'sendMessage' || (status !== 400 && status !== 403)) return 'later';
  return status === 403 || /chat not found/i.test(description) ? 'blocked' : 'refused';
}

/**
 * Rethrows grammY's error as a `PlatformError`. Of a network error it keeps only the code, since the cause quotes the
 * URL, which contains the token.
 */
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

/**
 * Connects to Telegram's private chats by long polling. It uses only grammY's API client, since grammY's own loop
 * confirms an update whose handler failed.
 */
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
    return `@${(await this.#api.getMe(grammySignal(signal)).catch(rethrow)).username}`;
  }

  isUser(userId: string): boolean {
    return /^\d+$/.test(userId);
  }

  /**
   * Polls for updates. An offset confirms every update before it, so those after an unfinished one arrive again, and
   * are skipped.
   */
  async receive([oldest]: Arrival[], signal: AbortSignal): Promise<Arrival[]> {
    const newest = this.#newest;
    const offset = oldest ? this.#updateIds.get(oldest) : newest && newest + 1;
    const updates = await this.#api
      .getUpdates(
        { ...(offset ? { offset } : {}), timeout: POLL_SECONDS, allowed_updates: ['message', 'my_chat_member'] },
        grammySignal(signal),
      )
      .catch(rethrow);
    // An empty poll clears the offset. After a quiet week Telegram restarts its ids at random, and an old offset could
    // then confirm updates that were never seen.
    this.#newest = updates.at(-1)?.update_id;
    return updates
      .filter(({ update_id: id }) => id > (newest ?? 0))
      .flatMap((update) => {
        const arrival = arrivalIn(update);
        if (arrival) this.#updateIds.set(arrival, update.update_id);
        return arrival ?? [];
      });
  }

  /**
   * Sends text without `parse_mode`, so that nothing is markup, and without a link preview, so that Telegram does not
   * fetch whatever link a model wrote.
   */
  async send(userId: string, text: string): Promise<void> {
    await this.#api.sendMessage(userId, text, { link_preview_options: { is_disabled: true } }).catch(rethrow);
  }

  async showTyping(userId: string, signal: AbortSignal): Promise<void> {
    await this.#api.sendChatAction(userId, 'typing', {}, grammySignal(signal)).catch(rethrow);
  }
}
