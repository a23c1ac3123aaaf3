import { KithApiError } from '@kith/client';
import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { explain, hasCode } from '../api/errors.ts';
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
      {action && <div className="line">{action}</div>}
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

interface LoadedProps<T> {
  from: UseQueryResult<T>;
  /** Leaves out the error of a refresh, for a page that already says what is wrong. */
  quietly?: boolean;
  children(data: T): ReactNode;
}

/**
 * Shows loaded data, a placeholder while it loads, or the error. Old data stays in view if a refresh fails, unless the
 * thing no longer exists.
 */
export function Loaded<T>({ from, quietly, children }: LoadedProps<T>): ReactNode {
  const { data, error, refetch } = from;
  // A query with no data drops its error each time that it tries again, and the page would flicker.
  const [lastError, keep] = useState(error);
  if (error !== lastError && !(from.isPending && from.errorUpdateCount > 0)) keep(error);

  if (hasCode(lastError, 'forbidden'))
    return <Empty title="Your key may not see this">Sign in with a key that has more rights.</Empty>;
  const isGone = lastError instanceof KithApiError && lastError.status === 404;
  const isShown = data !== undefined && !isGone;
  const again = (
    <button type="button" onClick={() => refetch()}>
      Try again
    </button>
  );
  return (
    <>
      {lastError && !isShown && (
        <Notice tone="bad" action={again}>
          {explain(lastError)}
        </Notice>
      )}
      {lastError && isShown && !quietly && (
        <div className="floating">
          <Notice tone="bad" action={again}>
            {explain(lastError)} What you see may be out of date.
          </Notice>
        </div>
      )}
      {isShown && children(data)}
      {data === undefined && !lastError && (
        <div className="skeleton" role="status" aria-label="Loading">
          <span />
          <span />
          <span />
        </div>
      )}
    </>
  );
}
