import useSessionStorageState from 'use-session-storage-state';

export interface Bound<V> {
  value: V;
  onChange(value: V): void;
}

/** What a form needs of its draft, whatever the fields are. */
export interface DraftState {
  isEdited: boolean;
  /** The edited fields that someone else has changed since, with their values now. */
  conflicts: { name: string; theirs: unknown }[];
  keepMine(): void;
  takeTheirs(): void;
  /** Drops the edits that this render shows, and keeps any that were made later. */
  discard(): void;
}

export interface Draft<T> extends DraftState {
  values: T;
  /** The fields that differ from what is stored. */
  changes: Partial<T>;
  bind<K extends keyof T>(name: K): Bound<T[K]>;
  /** Gives the changes to make to `latest`, which was just read. It throws if one would undo someone else's. */
  changesTo(latest: T): Partial<T>;
  /** Gives `latest` with those changes made, for a route that replaces the whole. */
  appliedTo(latest: T): T;
}

type Edits = Record<string, { from: unknown; to: unknown }>;

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/**
 * Keeps a form's edits under `key` until the tab closes. A field that was not edited follows `stored`, and is never
 * sent, so a form that is left open cannot undo what a colleague did.
 */
export function useDraft<T extends Record<string, unknown>>(key: string[], stored: T): Draft<T> {
  const [edits = {}, setEdits] = useSessionStorageState<Edits>(`kith.draft ${JSON.stringify(key)}`);
  const differing = (base: T): [string, Edits[string]][] =>
    Object.entries(edits).filter(([name, { to }]) => name in base && !same(to, base[name]));
  const conflictsWith = (base: T): string[] =>
    differing(base).flatMap(([name, { from }]) => (same(from, base[name]) ? [] : name));
  const changesFrom = (base: T): Partial<T> =>
    Object.fromEntries(differing(base).map(([name, { to }]) => [name, to])) as Partial<T>;
  const keepOnly = (keeps: (name: string, edit: Edits[string]) => boolean): void =>
    setEdits((now = {}) => Object.fromEntries(Object.entries(now).filter(([name, edit]) => keeps(name, edit))));

  function edit(name: string, to: unknown): void {
    setEdits(({ [name]: before, ...others } = {}) => {
      const from = before && !same(before.to, stored[name]) ? before.from : stored[name];
      return same(to, stored[name]) ? others : { ...others, [name]: { from, to } };
    });
  }

  function changesTo(latest: T): Partial<T> {
    if (conflictsWith(latest).length > 0) throw new Error('Nothing was saved, since someone else has made a change.');
    return changesFrom(latest);
  }

  const changes = changesFrom(stored);
  const values = { ...stored, ...changes };
  const conflicts = conflictsWith(stored);
  return {
    values,
    changes,
    isEdited: Object.keys(changes).length > 0,
    conflicts: conflicts.map((name) => ({ name, theirs: stored[name] })),
    bind: (name) => ({ value: values[name], onChange: (value) => edit(String(name), value) }),
    changesTo,
    appliedTo: (latest) => ({ ...latest, ...changesTo(latest) }),
    keepMine: () =>
      setEdits(Object.fromEntries(differing(stored).map(([name, { to }]) => [name, { from: stored[name], to }]))),
    takeTheirs: () => keepOnly((name) => !conflicts.includes(name)),
    discard: () => keepOnly((name, { to }) => !same(to, edits[name]?.to)),
  };
}
