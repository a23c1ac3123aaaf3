import type { RouteName } from '@kith/contracts';
import { type ReactNode, use, useState } from 'react';
import { useMay } from '../api/caller.ts';
import { useAction } from '../api/use-action.ts';
import { Dialog } from './dialog.tsx';
import { Notice } from './states.tsx';
import { GoneContext } from './steady.ts';

export interface ButtonProps {
  label: string;
  /** The operation that the button leads to. It is off for a key that may not call it. */
  needs?: RouteName | undefined;
  className?: 'primary' | 'danger' | 'risky' | 'link' | undefined;
}

export function Button({
  label,
  needs,
  className,
  busy = false,
  onPress,
}: ButtonProps & { busy?: boolean; onPress(): unknown }): ReactNode {
  const allowed = useMay(needs);
  const off = busy || !allowed || (needs !== undefined && use(GoneContext));
  return (
    <button
      type="button"
      className={className}
      aria-disabled={off}
      title={allowed ? undefined : 'Your key may not do this'}
      // The second half of a double click would press whatever the first half brought under the pointer.
      onClick={({ detail }) => off || detail > 1 || onPress()}
    >
      {label}
    </button>
  );
}

/** A button that calls the gateway at once. Use it only for what is harmless or easily undone. */
export function ActionButton({ act, ...button }: ButtonProps & { act(): unknown }): ReactNode {
  const { busy, error, run, forgetError } = useAction();
  return (
    <>
      <Button {...button} busy={busy} onPress={() => run(act)} />
      {error && (
        <Dialog title={`“${button.label}” did not work`} onClose={forgetError}>
          <Notice tone="bad">{error}</Notice>
        </Dialog>
      )}
    </>
  );
}

/** A button that opens a dialog. Its content is made only while it is open, and gets the function that closes it. */
export function DialogButton({
  title,
  size,
  children,
  ...button
}: ButtonProps & { title: string; size?: 'wide'; children(close: () => void): ReactNode }): ReactNode {
  const [openedAs, setOpenedAs] = useState<string>();
  const close = (): void => setOpenedAs(undefined);
  // When a colleague's change turns Pause into Resume, the open question must not turn with it.
  if (openedAs !== undefined && openedAs !== button.label) close();
  return (
    <>
      <Button {...button} onPress={() => setOpenedAs(button.label)} />
      {openedAs !== undefined && (
        <Dialog title={title} className={size} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}

interface AnswerProps extends Pick<ButtonProps, 'label' | 'className'> {
  act(): unknown;
  close(): void;
}

/** The two buttons that end a question. */
export function Answer({ label, className = 'primary', act, close }: AnswerProps): ReactNode {
  const { busy, error, run } = useAction();
  return (
    <>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="line">
        <Button label={label} className={className} busy={busy} onPress={async () => (await run(act)) && close()} />
        <Button label="Cancel" onPress={close} />
      </div>
    </>
  );
}

interface ConfirmProps extends ButtonProps {
  /** Names the thing that is acted on. */
  question: string;
  /** Says what else is affected. */
  children: ReactNode;
  act(): unknown;
}

/** A button that asks first. Use it for whatever deletes, replaces or runs something. */
export function ConfirmButton({ question, children, act, ...button }: ConfirmProps): ReactNode {
  const className = button.className === 'risky' ? 'danger' : 'primary';
  return (
    <DialogButton {...button} title={question}>
      {(close) => (
        <>
          <div className="prose">{children}</div>
          <Answer label={button.label} className={className} act={act} close={close} />
        </>
      )}
    </DialogButton>
  );
}
