import type { StoredFile } from '@kith/contracts';
import { type KeyboardEvent, type ReactNode, type RefObject, type SyntheticEvent, useEffect, useRef } from 'react';
import { Button } from '../ui/buttons.tsx';
import type { Bound } from '../ui/draft.ts';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/states.tsx';
import { useRecorder } from './use-recorder.ts';
import type { Tray } from './use-tray.ts';

interface ComposerProps extends Bound<string> {
  label: string;
  box: RefObject<HTMLTextAreaElement | null>;
  tray: Tray;
  onSend(text: string, files: StoredFile[]): void;
}

/** Shows something that goes with the next message, and the button that takes it off. */
export function Enclosed({ undo, onUndo, children }: { undo: string; onUndo(): void; children: ReactNode }): ReactNode {
  return (
    <div className="line above-composer">
      <span className="grow clipped">{children}</span>
      <Button label={undo} className="link" onPress={onUndo} />
    </div>
  );
}

function TrayView({ tray: { files, uploads, change } }: { tray: Tray }): ReactNode {
  return (
    <div className="tray" aria-live="polite">
      {files.map(({ id, name }) => (
        <Enclosed key={id} undo="Remove" onUndo={() => change((all) => all.filter((file) => file.id !== id))}>
          Attached: <bdi>{name}</bdi>
        </Enclosed>
      ))}
      {uploads.map(({ key, name, failure, cancel }) =>
        failure ? (
          <Notice key={key} tone="bad" action={<Button label="Dismiss" onPress={cancel} />}>
            <bdi>{name}</bdi> was not attached. {failure}
          </Notice>
        ) : (
          <Enclosed key={key} undo="Cancel" onUndo={cancel}>
            Uploading <bdi>{name}</bdi>…
          </Enclosed>
        ),
      )}
    </div>
  );
}

/** Takes the files that are dropped anywhere on the page. */
function useDrop({ add }: Tray): void {
  useEffect(() => {
    function take(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop') add(event.dataTransfer.files);
    }
    const leaving = new AbortController();
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, take, { signal: leaving.signal });
    return () => leaving.abort();
  }, [add]);
}

export function Composer({ label, box, value: text, onChange, tray, onSend }: ComposerProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const { isRecording, failure, toggle } = useRecorder((file) => tray.add([file]));
  const isWaiting = isRecording || tray.uploads.some((upload) => !upload.failure);
  const hasContent = text.trim() !== '' || tray.files.length > 0;
  useDrop(tray);
  useEffect(() => {
    // The box is not focused on a phone, where the keyboard would cover the chat.
    if (matchMedia('(hover: hover)').matches) box.current?.focus();
  }, [box]);

  function send(event: SyntheticEvent): void {
    event.preventDefault();
    if (isWaiting) return;
    if (hasContent) onSend(text.trim(), tray.files);
    tray.change(() => []);
    onChange('');
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also picks a candidate in an input method, as for Korean or Japanese.
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) send(event);
  }

  return (
    <>
      {tray.files.length + tray.uploads.length > 0 && <TrayView tray={tray} />}
      {failure && <Notice tone="bad">{failure}</Notice>}
      {isRecording && <Notice>Recording. Stop to attach the voice note.</Notice>}
      <form className="composer" onSubmit={send}>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            tray.add(target.files ?? []);
            target.value = '';
          }}
        />
        <button type="button" aria-label="Attach files" onClick={() => picker.current?.click()}>
          <Icon name="plus" />
        </button>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData }) => {
            // A word processor offers a picture of the copied text beside the text itself.
            if (!clipboardData.types.includes('text/rtf')) tray.add(clipboardData.files);
          }}
        />
        <button
          type="button"
          className={isRecording ? 'danger' : undefined}
          aria-label={isRecording ? 'Stop recording' : 'Record a voice note'}
          onClick={toggle}
        >
          <Icon name={isRecording ? 'stop' : 'microphone'} />
        </button>
        <button type="submit" className="primary" aria-label="Send" aria-disabled={!hasContent || isWaiting}>
          <Icon name="send" />
        </button>
      </form>
    </>
  );
}
