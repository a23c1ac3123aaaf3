import { type ReactNode, useState } from 'react';
import { useAction } from '../api/use-action.ts';
import { Dialog } from './dialog.tsx';

interface ActionProps {
  label: string;
  className?: 'primary' | 'danger';
  act(): unknown;
}

/** A button that calls the gateway, and says beside itself if that failed. */
export function ActionButton({ label, className, act }: ActionProps): ReactNode {
  const { busy, error, run } = useAction();
  return (
    <>
      <button type="button" className={className} aria-disabled={busy} onClick={() => run(act)}>
        {label}
      </button>
      {error && (
        <small className="failure" role="alert">
          {error}
        </small>
      )}
    </>
  );
}

/** A button that asks first. Use it for an action that cannot be undone or that affects every user. */
export function ConfirmButton({ label, act, children }: ActionProps & { children: ReactNode }): ReactNode {
  const [asking, setAsking] = useState(false);
  async function confirm(): Promise<void> {
    await act();
    setAsking(false);
  }
  return (
    <>
      <button type="button" className="risky" onClick={() => setAsking(true)}>
        {label}
      </button>
      {asking && (
        <Dialog title={`${label}?`} onClose={() => setAsking(false)}>
          <p className="prose">{children}</p>
          <div className="line">
            <ActionButton label={label} className="danger" act={confirm} />
            <button type="button" onClick={() => setAsking(false)}>
              Cancel
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
