import { clipped } from '@kith/brain';
import { type ActionSettings, cleanText, type Outbound } from '@kith/contracts';
import { z } from 'zod';
import { failureOfStatus, ToolFailure, tooSlow } from './failure.ts';

/** What the built-in `web_search` is saved with. It is stored, since an action of the operator's may have its name. */
export const WEB_SEARCH = {
  description:
    'Search the web for news or facts that you do not know. You get a few titles, addresses and snippets, and cannot open them.',
  parameters: {
    type: 'object',
    properties: {
      query: {
        type: 'string',
        minLength: 1,
        maxLength: 300,
        description: 'A few words. Search engines see them, so leave out anything private.',
      },
    },
    required: ['query'],
    additionalProperties: false,
  },
} satisfies ActionSettings;

const MOST_RESULTS = 5;
const MAX_BYTES = 1_048_576;
const LONGEST_URL = 300;

const HINTS: Record<number, string> = {
  403: "The usual cause is that the JSON format is off: add json to search.formats in SearXNG's settings.yml",
  404: "KITH_SEARXNG_URL must be the address of SearXNG's front page",
  429: "SearXNG's limiter may take Kith for a bot: turn off server.limiter, or add Kith's address to its pass_ip",
};

const Answer = z.object({ results: z.array(z.unknown()), unresponsive_engines: z.array(z.unknown()).catch([]) });
const Hit = z.object({
  url: z
    .string()
    .max(LONGEST_URL)
    .regex(/^https?:\/\//i),
  title: z.string().catch(''),
  content: z.string().catch(''),
});

export interface Search {
  query: string;
  locale: string;
  hasMinor: boolean;
  timeoutMs: number;
}

/**
 * Takes SearXNG's commands out of a query. A word that starts with `!` or `?` picks an engine or redirects, one with
 * `:` sets the language, and one with `<` the timeout. Python also splits words at some control characters.
 */
function plainWords(query: string): string {
  const words = query.split(/[\s\p{Cc}!]+/u).map((word) => word.replace(/^[?:<]+/, ''));
  return words.filter(Boolean).join(' ');
}

/** SearXNG refuses a language with a script or a numbered region, such as zh-Hant or es-419. */
function languageOf(locale: string): string {
  const { language, region = '' } = new Intl.Locale(locale);
  if (!/^[a-z]{2,3}$/.test(language ?? '')) return 'all';
  return /^[A-Z]{2}$/.test(region) ? `${language}-${region}` : language;
}

async function ask(outbound: Outbound, base: string, form: Record<string, string>, ms: number): Promise<unknown> {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/search)?\/?$/, '/search');
  const signal = AbortSignal.timeout(ms);
  // A POST keeps the query out of access logs.
  const headers = { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' };
  const body = String(new URLSearchParams(form));
  try {
    const request = { url: url.href, method: 'POST', headers, body, signal, maxBytes: MAX_BYTES };
    const response = await outbound.open({ ...request, isConfigured: true });
    if (response.ok) return await response.json();
    await response.body?.cancel();
    throw failureOfStatus(response.status, HINTS[response.status]);
  } catch (error) {
    if (error instanceof ToolFailure) throw error;
    if (error instanceof SyntaxError) return null;
    if (signal.aborted) throw tooSlow(ms);
    const { message, code } = error as NodeJS.ErrnoException;
    throw new ToolFailure(message || code || 'The connection failed', { isTransient: !(error instanceof RangeError) });
  }
}

/** Asks SearXNG, and gives its first few results. No result is fetched. It throws a `ToolFailure`. */
export async function searchWeb(
  outbound: Outbound,
  base: string | undefined,
  { query, locale, hasMinor, timeoutMs }: Search,
): Promise<{ title: string; url: string; snippet: string }[]> {
  if (!base) throw new ToolFailure('KITH_SEARXNG_URL is not set for this worker');
  const q = plainWords(query);
  if (!q) return [];
  const form = { q, format: 'json', language: languageOf(locale), safesearch: hasMinor ? '2' : '1' };
  const answer = Answer.safeParse(await ask(outbound, base, form, timeoutMs)).data;
  if (!answer) throw new ToolFailure(`Its answer is not SearXNG's JSON. ${HINTS[404]}`);
  if (answer.results.length === 0 && answer.unresponsive_engines.length > 0) {
    const engines = clipped(JSON.stringify(answer.unresponsive_engines), 300);
    throw new ToolFailure(`It found nothing, and these of its engines failed: ${engines}`);
  }
  const hits = answer.results.slice(0, 100).flatMap((result) => Hit.safeParse(result).data ?? []);
  return hits.slice(0, MOST_RESULTS).map(({ title, url, content }) => ({
    title: cleanText(clipped(title, 120)),
    url: cleanText(url),
    snippet: cleanText(clipped(content, 300)),
  }));
}
