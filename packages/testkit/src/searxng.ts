import { type Arrival, LocalServer, Raw } from './http.ts';

/** Imitates the search API of SearXNG: its parameters, the commands that it reads in a query, and its refusals. */
export class Searxng extends LocalServer {
  /** SearXNG's `search.formats`. A new installation has only `html`. */
  formats = ['html', 'json'];
  results: object[] = [];
  unresponsiveEngines: string[][] = [];
  readonly searches: { words: string; commands: string[]; language: string; safesearch: string }[] = [];

  constructor() {
    super((arrival) => this.search(arrival));
  }

  private search({ path, headers, body }: Arrival): Raw {
    const { pathname, searchParams } = new URL(path, this.origin);
    if (pathname !== '/search') return new Raw(404, 'Page not found');
    const isForm = headers['content-type'] === 'application/x-www-form-urlencoded';
    const form = Object.fromEntries([...searchParams, ...new URLSearchParams(isForm ? body : '')]);
    const { q, format = 'html', language = 'all', safesearch = '0' } = form;
    if (!this.formats.includes(format)) return new Raw(403, 'Forbidden');
    if (!q) return new Raw(400, { error: 'No query' });
    if (!/^[a-z]{2,3}(-[a-zA-Z]{2})?$/.test(language) || !/^[012]$/.test(safesearch))
      return new Raw(400, { error: 'Invalid value for a parameter' });
    // biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these as white space.
    const parts = q.split(/[\s\x1c-\x1f\x85]+/);
    const commands = parts.filter((part) => /^[!:<]/.test(part));
    const words = parts.filter((part) => !commands.includes(part)).join(' ');
    this.searches.push({ words, commands, language, safesearch });
    if (commands.some((command) => command.startsWith('!!'))) return new Raw(302, '', { location: '/elsewhere' });
    if (format === 'html') return new Raw(200, '<!DOCTYPE html>', { 'content-type': 'text/html' });
    const lists = { answers: [], corrections: [], infoboxes: [], suggestions: [] };
    return new Raw(200, {
      query: words,
      results: this.results,
      ...lists,
      unresponsive_engines: this.unresponsiveEngines,
    });
  }
}
