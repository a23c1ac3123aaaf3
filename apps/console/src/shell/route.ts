import { useSyncExternalStore } from 'react';

export const href = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;

export const go = (...parts: string[]): void => location.assign(href(...parts));

function watch(watcher: () => void): () => void {
  addEventListener('hashchange', watcher);
  return () => removeEventListener('hashchange', watcher);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The parts of the page's path, which lives in the fragment so that the gateway serves one file for every page. */
export function useRoute(): string[] {
  const [path = ''] = useSyncExternalStore(watch, () => location.hash).split('?');
  return path.slice(1).split('/').filter(Boolean).map(decoded);
}
