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
  else sessionStorage.removeItem(STORED);
  credentials = { key, refused };
  for (const watcher of watchers) watcher();
}

/** Signs in from `#/page?key=KEY`, and leaves only the page in the address bar and in the tab's history. */
export function takeKeyFromAddress(): void {
  const [page = '', query] = location.hash.split('?');
  const key = new URLSearchParams(query).get('key');
  if (!key) return;
  history.replaceState(null, '', page);
  setKey(key);
}

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export const useCredentials = (): Credentials => useSyncExternalStore(watch, () => credentials);
