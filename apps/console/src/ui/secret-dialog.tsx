import { type ReactNode, useState } from 'react';
import { ActionButton } from './buttons.tsx';
import { Dialog } from './dialog.tsx';
import { Field } from './fields.tsx';

export function SecretDialog({ name, secret, onClose }: { name: string; secret: string; onClose(): void }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): Promise<void> => navigator.clipboard.writeText(secret).then(() => setCopied(true));
  return (
    <Dialog title="Copy it now" onClose={onClose}>
      <Field
        label={name}
        hint="It is shown only this once."
        readOnly
        value={secret}
        onChange={() => {}}
        onFocus={({ target }) => target.select()}
      />
      {/* A page on plain HTTP has no clipboard, unless it is on this machine. */}
      <div>{isSecureContext && <ActionButton label={copied ? 'Copied' : 'Copy'} className="primary" act={copy} />}</div>
    </Dialog>
  );
}
