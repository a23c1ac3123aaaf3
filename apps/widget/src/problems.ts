import { KithApiError } from '@kith/client';
import type { Wording } from './texts.ts';

type ProblemCode = 'signedOut' | 'tokenFailed' | 'originRefused' | 'unreachable' | 'notFound' | 'misconfigured';

/** What keeps the chat from working. `code` names the text for the user, and `message` is for the site's developer. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    message: string,
  ) {
    super(message);
  }

  /** Whether it may pass with nobody doing anything. */
  get isPassing(): boolean {
    return this.code === 'unreachable' || this.code === 'tokenFailed';
  }
}

export const hasCode = (error: unknown, code: string): boolean => error instanceof KithApiError && error.code === code;

export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (!(error instanceof KithApiError)) return new Problem('unreachable', String(error));
  if (error.status === 401)
    return new Problem('tokenFailed', `Kith refused the token. ${error.message} Did another Kith make it?`);
  if (error.status === 404 && error.code.endsWith('_not_found'))
    return new Problem(
      'notFound',
      `${error.message} Check the persona or room attribute, that the token reaches it, and that a room has admitted the user.`,
    );
  const isPassing = error.status === 0 || error.status === 408 || error.status === 429 || error.status >= 500;
  return new Problem(isPassing ? 'unreachable' : 'misconfigured', detailOf(error));
}

const detailOf = ({ errors, message }: KithApiError): string =>
  errors.map((each) => `${each.path}: ${each.message}.`).join(' ') || message;

/** Tells the user why a request of theirs failed. A refusal that has no text of its own is given in Kith's words. */
export function reasonOf(error: unknown, { say }: Wording): string {
  if (hasCode(error, 'rate_limited')) return say('tooFast');
  if (hasCode(error, 'tier_limit')) return say('dayLimit');
  if (hasCode(error, 'already_decided')) return say('alreadyDecided');
  const problem = problemOf(error);
  return error instanceof KithApiError && !problem.isPassing ? detailOf(error) : say(problem.code);
}
