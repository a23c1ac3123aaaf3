import { type Config, SECOND } from '@kith/contracts';
import { searchWeb } from '@kith/engine';
import { createOutbound } from '@kith/runtime';
import { failed, passed, type Verdict, warned } from './finding.ts';

const SAMPLE = { query: 'weather', locale: 'en', hasMinor: false, timeoutMs: 10 * SECOND };

/** Makes the search that `web_search` would. */
export async function checkWebSearch({ searxngUrl }: Config): Promise<Verdict> {
  const outbound = createOutbound([]);
  try {
    const hits = await searchWeb(outbound, searxngUrl, SAMPLE);
    return hits.length > 0 ? passed('SearXNG finds results') : warned('SearXNG finds nothing. Check its engines');
  } catch (error) {
    return failed((error as Error).message);
  } finally {
    await outbound.close();
  }
}
