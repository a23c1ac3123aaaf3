import type { ReactNode } from 'react';
import type { Load } from '../api/use-load.ts';
import type { Pages } from '../api/use-pages.ts';
import { Icon } from './icon.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

interface Toned {
  tone?: Tone;
  children: ReactNode;
}

export function Badge({ tone = 'plain', children }: Toned): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone = 'plain', children, action }: Toned & { action?: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Icon name="tray" />
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

/** Shows loaded data, a placeholder while it loads, or the error. Old data stays in view if a refresh fails. */
export function Loaded<T>({ from, children }: { from: Load<T>; children(data: T): ReactNode }): ReactNode {
  const { data, error, reload } = from;
  const again = (
    <button type="button" onClick={reload}>
      Try again
    </button>
  );
  return (
    <>
      {error && (
        <Notice tone="bad" action={again}>
          {error}
        </Notice>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <div className="skeleton" role="status" aria-label="Loading">
          <span />
          <span />
          <span />
        </div>
      )}
    </>
  );
}

interface PagedProps<T> {
  from: Pages<T>;
  empty: ReactNode;
  className?: string;
  /** Gives an item's `li`. */
  children(item: T): ReactNode;
}

export function Paged<T>({ from, empty, className = 'rows', children }: PagedProps<T>): ReactNode {
  return (
    <>
      <Loaded from={from}>
        {({ data }) => (data.length > 0 ? <ul className={className}>{data.map(children)}</ul> : empty)}
      </Loaded>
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
