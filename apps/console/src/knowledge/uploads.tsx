import { LIMITS } from '@kith/contracts/limits';
import type { ReactNode } from 'react';
import { Button } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/states.tsx';
import { counted } from '../ui/wording.ts';
import { nameOf, type UploadQueue } from './use-uploads.ts';
import { fileSize } from './wording.ts';

export function Uploads({ uploads }: { uploads: UploadQueue }): ReactNode {
  const { sending, taken, refusals, add, replace, keep, dismiss } = uploads;
  return (
    <>
      <label className="drop">
        <Icon name="upload" />
        <strong>Drop files here, or choose them</strong>
        <small>Markdown, text, HTML, PDF, DOCX or World Info, up to {fileSize(LIMITS.fileBytes)} each</small>
        <input
          type="file"
          multiple
          aria-label="Add documents"
          onChange={({ target }) => {
            add([...(target.files ?? [])]);
            // The same files can then be chosen again.
            target.value = '';
          }}
        />
      </label>
      {sending[0] && (
        <Notice>
          Sending {nameOf(sending[0])}
          {sending.length > 1 && `, and then ${counted(sending.length - 1, 'more file')}`}. Keep this page open.
        </Notice>
      )}
      {refusals.length > 0 && (
        <Notice tone="bad" action={<Button label="Dismiss" onPress={dismiss} />}>
          {[`${counted(refusals.length, 'file was', 'files were')} not added.`, ...refusals].join('\n')}
        </Notice>
      )}
      {taken.length > 0 && (
        <Dialog title={`Replace ${counted(taken.length, 'document')}?`} onClose={keep}>
          <p className="prose">{taken.map(nameOf).join('\n')}</p>
          <p className="muted">The version that is there stays in use until the new one is ready.</p>
          <div className="line">
            <Button label="Replace" className="primary" onPress={replace} />
            <Button label="Cancel" onPress={keep} />
          </div>
        </Dialog>
      )}
    </>
  );
}
