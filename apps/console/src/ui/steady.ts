import { createContext, useState, useSyncExternalStore } from 'react';

/** True inside a row that has left its list, and is shown only so that the other rows stay where they are. */
export const GoneContext = createContext(false);

const EVENTS = ['pointerover', 'pointerout', 'focusin', 'focusout'];

function watch(watcher: () => void): () => void {
  for (const name of EVENTS) addEventListener(name, watcher);
  return () => {
    for (const name of EVENTS) removeEventListener(name, watcher);
  };
}

/** Any list counts, since a list that grows or shrinks moves the ones below it. */
const isListInUse = (): boolean =>
  document.querySelector('.steady:hover, .steady :focus-visible, .steady dialog[open]') !== null;

interface Steady<T> {
  rows: { key: string; item: T; gone: boolean }[];
  /** Set while the list is held as it was. It shows the list as it is. */
  catchUp: (() => void) | undefined;
}

/**
 * Keeps a list's rows in their places while the pointer or the keyboard is on a list. Each row still shows its latest
 * state. `items` must keep its identity from one render to the next, as a query's data does.
 */
export function useSteady<T>(items: T[], keyOf: (item: T) => string): Steady<T> {
  const held = useSyncExternalStore(watch, isListInUse);
  const [shown, show] = useState(items);
  if (!held && shown !== items) show(items);

  const latest = new Map(items.map((item) => [keyOf(item), item]));
  const rows = shown.map((item) => {
    const key = keyOf(item);
    return { key, item: latest.get(key) ?? item, gone: !latest.has(key) };
  });
  const isBehind = rows.length !== items.length || rows.some(({ item }, index) => item !== items[index]);
  return { rows, catchUp: isBehind ? () => show(items) : undefined };
}
