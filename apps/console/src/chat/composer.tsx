import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from 'react';
import { Icon } from '../ui/icon.tsx';

export function Composer({ label, onSend }: { label: string; onSend(text: string): void }): ReactNode {
  const [text, setText] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // The box is not focused on a phone, where the keyboard would cover the chat.
    if (matchMedia('(hover: hover)').matches) box.current?.focus();
  }, []);

  function send(event: SyntheticEvent): void {
    event.preventDefault();
    if (text.trim()) onSend(text.trim());
    setText('');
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
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <button type="submit" className="primary" aria-label="Send" aria-disabled={!text.trim()}>
        <Icon name="send" />
      </button>
    </form>
  );
}
