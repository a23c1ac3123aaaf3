import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { Icon } from './icon.tsx';

interface DialogProps {
  title: string;
  className?: 'wide' | 'drawer' | undefined;
  onClose(): void;
  children: ReactNode;
}

/** Closes a drawer on a click beside it, but not on the second half of the double click that opened it. */
function closeIfBeside({ currentTarget: drawer, clientX, detail }: MouseEvent<HTMLDialogElement>): void {
  if (detail === 1 && clientX < drawer.getBoundingClientRect().left) drawer.close();
}

/** Shows the browser's own modal dialog, which traps the focus, closes on Escape and then gives the focus back. */
export function Dialog({ title, className, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('input, textarea')?.focus();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={className}
      aria-label={title}
      onMouseDown={className === 'drawer' ? closeIfBeside : undefined}
      // React lets a nested dialog's `close` event bubble, so only this dialog's own event counts.
      onClose={(event) => event.target === dialog.current && onClose()}
    >
      <header className="line spread">
        <h2>{title}</h2>
        <button type="button" className="quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </header>
      <div className="stack">{children}</div>
    </dialog>
  );
}
