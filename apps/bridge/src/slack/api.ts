// Calls Slack's Web API, and turns each failure into a `PlatformError`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log, SlackBot } from '@kith/contracts';
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from '@slack/web-api';
import { backoffMs } from '../backoff.ts';
import { PlatformError } from '../platform.ts';

export const TIMEOUT_MS = 30_000;
const LONGEST_PAUSE_MS = 30_000;

/** Slack's errors by their kind. Any other is `refused`. */
const KINDS: [PlatformError['kind'], string][] = [
  ['unusable', 'not_authed invalid_auth token_revoked token_expired account_inactive not_allowed_token_type'],
  ['blocked', 'channel_not_found not_in_channel is_archived user_not_found user_disabled cannot_dm_bot'],
  ['blocked', 'messages_tab_disabled restricted_action restricted_action_read_only_channel'],
  ['later', 'ratelimited rate_limited internal_error fatal_error service_unavailable request_timeout'],
  ['later', 'team_added_to_org org_login_required message_limit_exceeded external_channel_migrating'],
];

/** An answer with `ok: false`. Its `code` is Slack's name for the error. */
export class SlackRefusal extends PlatformError {
  constructor(
    readonly code: string,
    needed?: string,
    retryAfterSeconds?: number,
  ) {
    const kind = KINDS.find(([, codes]) => codes.split(' ').includes(code))?.[0] ?? 'refused';
    const advice = needed ? `. Add the scope ${needed}, and install the app again` : '';
    super(kind, `Slack answered ${code}${advice}`, retryAfterSeconds);
  }
}

export function toPlatformError(error: unknown): PlatformError {
  if (error instanceof PlatformError) return error;
  if (error instanceof WebAPIRateLimitedError) return new SlackRefusal('ratelimited', undefined, error.retryAfter);
  if (error instanceof WebAPIHTTPError) return new PlatformError('later', `Slack answered HTTP ${error.statusCode}`);
  if (!(error instanceof WebAPIPlatformError)) return new PlatformError('later', 'Slack could not be reached');
  const { error: code, needed, response_metadata } = error.data as typeof error.data & { needed?: string };
  // The library gives a body that is not JSON, such as a proxy's page, as the name of the error.
  if (!/^[a-z_]{1,80}$/.test(code ?? '')) return new PlatformError('later', "The answer was not one of Slack's API");
  return new SlackRefusal(code, needed, response_metadata?.retryAfter);
}

/** Makes a handler for `catch` that gives nothing for these errors of Slack, and throws any other. */
export const unless =
  (...codes: string[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof SlackRefusal && codes.includes(error.code))) throw error;
  };

/** Waits before another try: for as long as Slack asked, or twice as long after each failure. */
export function pause(error: PlatformError, failures: number, signal: AbortSignal): Promise<void> {
  const backoff = backoffMs(failures, LONGEST_PAUSE_MS);
  return sleep(error.retryAfterSeconds ? error.retryAfterSeconds * 1000 : backoff, undefined, { signal });
}

/** The libraries' own lines are dropped, since they quote messages and the socket's secret address. */
export const NO_LOGGER: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

export type Call = <T>(request: (client: WebClient) => Promise<T>) => Promise<T>;

export class SlackApi {
  /** The time on Slack's latest answer, in whole seconds. */
  #answeredAt = Number.NaN;
  /** Makes one try. */
  readonly once: Call;

  constructor(
    readonly settings: Pick<SlackBot, 'apiUrl' | 'botToken' | 'appToken'>,
    readonly log: Log,
  ) {
    this.once = this.onceUntil(undefined);
  }

  /** Slack's time at its latest answer. This machine's clock supplies only the fraction of the second. */
  get time(): number {
    const now = Date.now();
    return Number.isNaN(this.#answeredAt) ? now : Math.min(Math.max(now, this.#answeredAt), this.#answeredAt + 999);
  }

  /** The options of a client that never retries, and whose requests end when `signal` aborts. */
  clientOptions(signal: AbortSignal | undefined): WebClientOptions {
    return {
      slackApiUrl: this.settings.apiUrl,
      logger: NO_LOGGER,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      timeout: TIMEOUT_MS,
      fetch: async (url, init) => {
        const signals = [signal, init?.signal].filter((each) => each instanceof AbortSignal);
        const response = await fetch(url, { ...(init as RequestInit), signal: AbortSignal.any(signals) });
        this.#answeredAt = Date.parse(response.headers.get('date') ?? '');
        return response;
      },
    };
  }

  onceUntil(signal: AbortSignal | undefined): Call {
    const client = new WebClient(this.settings.botToken, this.clientOptions(signal));
    return (request) =>
      request(client).catch((error) => {
        throw toPlatformError(error);
      });
  }

  /** Waits out rate limits and outages, until `signal` aborts. It is only for calls that read. */
  patientUntil(signal: AbortSignal): Call {
    const once = this.onceUntil(signal);
    return async (request) => {
      for (let failures = 0; ; failures++) {
        try {
          return await once(request);
        } catch (error) {
          if (!(error instanceof PlatformError) || error.kind !== 'later' || signal.aborted) throw error;
          this.log.warn({ reason: error.message }, 'A read from Slack failed, and will be tried again');
          await pause(error, failures, signal);
        }
      }
    };
  }
}
