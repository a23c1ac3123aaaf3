import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';

const PAUSE_MS = 200;

interface SearchProps {
  label: string;
  value: string;
  /** Called once the typing pauses. */
  onChange(text: string): void;
}

export function Search({ label, value, onChange }: SearchProps): ReactNode {
  const [text, setText] = useState(value);
  // The value also changes when the operator goes back or forward.
  useEffect(() => setText((typed) => (typed.trim() === value ? typed : value)), [value]);
  const report = useEffectEvent((typed: string) => typed !== value && onChange(typed));
  useEffect(() => {
    const timer = setTimeout(() => report(text.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={256}
      value={text}
      onChange={(event) => setText(event.target.value)}
      // Enter in a search must not submit the form around it.
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
    />
  );
}
