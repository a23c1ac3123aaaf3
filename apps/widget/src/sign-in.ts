import { KithClient } from '@kith/client';
import { hasCode, Problem } from './problems.ts';

/** Gives a token, an object with a `token`, or nothing if nobody is signed in. */
export type GetToken = () => unknown;

export interface Access {
  gateway: string;
  getToken: GetToken;
}

export interface Identity {
  token: string;
  userId: string;
}

const TOKEN = /^kithtoken_[\w-]+$/;
const TIME_LIMIT_MS = 20_000;

function tokenIn(answer: unknown): string {
  const token = typeof answer === 'string' ? answer : Object(answer).token;
  return typeof token === 'string' ? token.trim() : '';
}

/** Asks the host's own endpoint, which knows the user by their cookies. */
export async function fetchToken(url: string): Promise<unknown> {
  const response = await fetch(url, { credentials: 'include', cache: 'no-store' }).catch(() => {
    throw new Error(`${url} cannot be reached.`);
  });
  if ([204, 401, 403].includes(response.status)) return null;
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  const text = (await response.text()).trim();
  // Many sites send a signed-out visitor on to their sign-in page.
  if (response.redirected && text.startsWith('<')) return null;
  return /^["{]/.test(text) ? JSON.parse(text) : text;
}

async function askHost(getToken: GetToken): Promise<string> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(reject, TIME_LIMIT_MS, new Error(`There was no answer in ${TIME_LIMIT_MS / 1000} s.`));
  });
  const answer = await Promise.race([Promise.resolve().then(getToken), late])
    .catch((error: unknown) => {
      throw new Problem('tokenFailed', `Getting a token failed. ${Object(error).message ?? error}`);
    })
    .finally(() => clearTimeout(timer));
  if (answer === null || answer === undefined) throw new Problem('signedOut', 'Nobody is signed in to the site.');
  const token = tokenIn(answer);
  if (TOKEN.test(token)) return token;
  throw new Problem(
    'tokenFailed',
    'The site gave no browser token. Answer with the token from POST /v1/tokens, as text or as {"token": "…"}, and never with a key.',
  );
}

/** Any origin may read the widget's script, so this tells a gateway that is down from one that refuses the origin. */
const isUp = (gateway: string): Promise<boolean> =>
  fetch(`${gateway}/widget.js`, { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(TIME_LIMIT_MS) }).then(
    ({ ok }) => ok,
    () => false,
  );

/** Gets a token from the host, and asks Kith whose it is. */
export async function signIn({ gateway, getToken }: Access): Promise<Identity> {
  const token = await askHost(getToken);
  const kith = new KithClient({ url: gateway, apiKey: token, retries: 0, timeoutMs: TIME_LIMIT_MS });
  const ask = (): Promise<{ userId?: string } | null> =>
    kith.request('get', '/v1/caller').catch((error) => (hasCode(error, 'unreachable') ? null : Promise.reject(error)));

  let caller = await ask();
  if (!caller && !(await isUp(gateway)))
    throw new Problem(
      'unreachable',
      `Cannot reach Kith at ${gateway}. Check that it runs there, and that the page's connect-src allows it.`,
    );
  // The gateway may have started between the two requests.
  caller ??= await ask();
  if (!caller)
    throw new Problem('originRefused', `Add ${location.origin} to KITH_CORS_ORIGINS of the Kith at ${gateway}.`);
  if (caller.userId === undefined)
    throw new Problem('misconfigured', `The Kith at ${gateway} is older than this script. Load its own widget.js.`);
  return { token, userId: caller.userId };
}
