// What Discord's errors mean to the core. The library's own errors hold tokens and text, so none of them is passed on.
import { RESTJSONErrorCodes as Code } from '@discordjs/core';
import { DiscordAPIError, HTTPError, RateLimitError } from '@discordjs/rest';
import { PlatformError } from '../platform.ts';

/** After one of these, no message to the chat will be accepted. */
const BLOCKED = new Set<number>([
  Code.UnknownChannel,
  Code.UnknownGuild,
  Code.UnknownUser,
  Code.MissingAccess,
  Code.MissingPermissions,
  Code.CannotSendMessagesToThisUser,
  Code.CannotSendMessagesToThisUserDueToHavingNoMutualGuilds,
  Code.ThreadLocked,
]);

/** These are rate limits, which can come with another status than 429. */
const LATER = new Set<number>([Code.OpeningDirectMessagesTooFast, Code.ActionCannotBePerformedDueToSlowmodeRateLimit]);

export const TOKEN_REFUSED =
  "Discord refused the bot's token. Reset it on the Bot page of the Developer Portal, and put the new one in the config";

/** A refusal that has one of Discord's JSON error codes. */
class Refusal extends PlatformError {
  constructor(
    kind: PlatformError['kind'],
    readonly code: number,
  ) {
    super(kind, `Discord answered with error ${code} (${Code[code] ?? 'unknown'})`);
  }
}

export function hasCode(error: unknown, ...codes: Code[]): error is PlatformError {
  return error instanceof Refusal && codes.includes(error.code);
}

export function toPlatformError(error: unknown): PlatformError {
  if (error instanceof PlatformError) return error;
  if (error instanceof RateLimitError) {
    const waitMs = Math.max(error.retryAfter, error.global ? error.timeToReset : 0);
    return new PlatformError('later', "Discord's rate limit was reached", waitMs / 1000);
  }
  if (error instanceof DiscordAPIError && typeof error.code === 'number' && error.code > 0) {
    if (LATER.has(error.code)) return new Refusal('later', error.code);
    return new Refusal(BLOCKED.has(error.code) ? 'blocked' : 'refused', error.code);
  }
  if (error instanceof DiscordAPIError || error instanceof HTTPError) {
    if (error.status === 401) return new PlatformError('unusable', TOKEN_REFUSED);
    // Discord's own refusals have a code. A 403 without one comes from its firewall, which relents.
    const kind = error.status >= 500 || [403, 408].includes(error.status) ? 'later' : 'refused';
    return new PlatformError(kind, `Discord answered with status ${error.status}`);
  }
  const { name, cause } = error as { name?: string; cause?: { code?: string } };
  return new PlatformError('later', `Discord could not be reached (${cause?.code ?? name})`);
}

/** Rethrows a failure as one of a single request, for a permission that text messages do not need. */
export function refusedAlone(error: unknown, ...codes: Code[]): never {
  throw hasCode(error, Code.MissingPermissions, ...codes) ? new PlatformError('refused', error.message) : error;
}
