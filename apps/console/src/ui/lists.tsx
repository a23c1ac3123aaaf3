import { type ReactNode, use } from 'react';
import type { Pages } from '../api/reading.ts';
import { Empty, Loaded } from './states.tsx';
import { GoneContext, useSteady } from './steady.ts';

/** An item of a list: what it is, a line about it, and what can be done with it. */
export function Row({ title, note, children }: { title: ReactNode; note: ReactNode; children?: ReactNode }): ReactNode {
  const gone = use(GoneContext);
  return (
    <li className={gone ? 'line spread gone' : 'line spread'}>
      {gone && <small className="gone-label">No longer in this list</small>}
      <div className="grow">
        <div className="prose">{title}</div>
        <div className="note">{note}</div>
      </div>
      {children && <div className="line">{children}</div>}
    </li>
  );
}

interface ListProps<T> {
  keyOf: NoInfer<(item: T) => string>;
  empty: ReactNode;
  className?: string;
  /** Gives an item's `li`. */
  children(item: T): ReactNode;
}

/** A list that does not move under the pointer. */
export function List<T>({
  items,
  keyOf,
  empty,
  className = 'rows',
  children,
}: ListProps<T> & { items: T[] }): ReactNode {
  const { rows, catchUp } = useSteady(items, keyOf);
  return (
    <div className="steady">
      {catchUp && (
        <button type="button" className="catch-up" onClick={catchUp}>
          Show changes
        </button>
      )}
      {rows.length === 0 && empty}
      {rows.length > 0 && (
        <ul className={className}>
          {rows.map(({ key, item, gone }) => (
            <GoneContext key={key} value={gone}>
              {children(item)}
            </GoneContext>
          ))}
        </ul>
      )}
    </div>
  );
}

export const byId = ({ id }: { id: string }): string => id;

export function Paged<T>({ from, ...list }: ListProps<T> & { from: Pages<T> }): ReactNode {
  const passed = <Empty title="Nothing more on this page">The earlier pages may still have some.</Empty>;
  const unfinished = <Empty title="None so far">The next page looks further.</Empty>;
  const empty = from.next ? unfinished : from.previous ? passed : list.empty;
  return (
    <>
      <Loaded from={from.page}>{({ data }) => <List key={from.subject} items={data} {...list} empty={empty} />}</Loaded>
      {(from.previous || from.next) && (
        <div className="pager">
          <button type="button" aria-disabled={!from.previous} onClick={from.previous}>
            Previous
          </button>
          <span className="muted">Page {from.number}</span>
          <button type="button" aria-disabled={!from.next} onClick={from.next}>
            Next
          </button>
        </div>
      )}
    </>
  );
}
