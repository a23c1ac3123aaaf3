import { type KeyboardEvent, type ReactNode, type RefObject, type SyntheticEvent, useEffect } from 'react';
import type { Bound } from '../ui/draft.ts';
import { Icon } from '../ui/icon.tsx';

interface ComposerProps extends Bound<string> {
  label: string;
  box: RefObject<HTMLTextAreaElement | null>;
  onSend(text: string): void;
}

export function Composer({ label, box, value: text, onChange, onSend }: ComposerProps): ReactNode {
  useEffect(() => {
    // The box is not focused on a phone, where the keyboard would cover the chat.
    if (matchMedia('(hover: hover)').matches) box.current?.focus();
  }, [box]);

  function send(event: SyntheticEvent): void {
    event.preventDefault();
    if (text.trim()) onSend(text.trim());
    onChange('');
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also picks a candidate in an input method, as for Korean or Japanese.
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) send(event);
  }

  return (
    <form className="composer" onSubmit={send}>
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <button type="submit" className="primary" aria-label="Send" aria-disabled={!text.trim()}>
        <Icon name="send" />
      </button>
    </form>
  );
}
