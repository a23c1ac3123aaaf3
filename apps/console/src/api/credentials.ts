import { useSyncExternalStore } from 'react';

export interface Credentials {
  key: string | null;
  /** The gateway refused the key that was here before. */
  refused: boolean;
}

const STORED = 'kith.key';
const watchers = new Set<() => void>();

// The key is kept in session storage, which ends with the tab, so that a shared computer keeps no admin key.
let credentials: Credentials = { key: sessionStorage.getItem(STORED), refused: false };

export const currentKey = (): string => credentials.key ?? '';

export function setKey(key: string | null, { refused = false }: { refused?: boolean } = {}): void {
  if (key) sessionStorage.setItem(STORED, key);
  // Drafts outlast a refused key, but signing out leaves nothing behind.
  else if (refused) sessionStorage.removeItem(STORED);
  else sessionStorage.clear();
  credentials = { key, refused };
  for (const watcher of watchers) watcher();
}

/** Signs in from `#/page?key=KEY`, and leaves only the page in the address bar and in the tab's history. */
export function takeKeyFromAddress(): void {
  const [page = '', query] = location.hash.split('?');
  const params = new URLSearchParams(query);
  const key = params.get('key');
  if (!key) return;
  params.delete('key');
  history.replaceState(null, '', params.size > 0 ? `${page}?${params}` : page);
  setKey(key);
}

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export const useCredentials = (): Credentials => useSyncExternalStore(watch, () => credentials);
