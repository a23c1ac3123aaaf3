import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { setKey } from './credentials.ts';
import { hasCode } from './errors.ts';

const REFRESH_MS = 10_000;

function signOutIfRefused(error: unknown): void {
  if (hasCode(error, 'unauthorized')) setKey(null, { refused: true });
}

/**
 * Makes the cache of one signed-in key. All that is on screen is read again every few seconds, when the tab comes back
 * into view, and after every change, so a page never has to know what a change affects.
 */
export function newCache(): QueryClient {
  const cache: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError: signOutIfRefused }),
    mutationCache: new MutationCache({
      onSuccess: () => cache.invalidateQueries(),
      onError(error) {
        signOutIfRefused(error);
        // A refusal often means that the page was out of date.
        void cache.invalidateQueries();
      },
    }),
    defaultOptions: {
      // The next refresh is the retry, and a gateway on this machine answers a browser that thinks itself offline.
      queries: { retry: false, networkMode: 'always', refetchInterval: REFRESH_MS },
      mutations: { networkMode: 'always' },
    },
  });
  return cache;
}
