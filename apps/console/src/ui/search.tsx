import { type ReactNode, useEffect, useState } from 'react';

const PAUSE_MS = 200;

/** Reports its text once the typing pauses. `onSearch` must keep its identity, as a state's setter does. */
export function Search({ label, onSearch }: { label: string; onSearch(text: string): void }): ReactNode {
  const [text, setText] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => onSearch(text.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, onSearch]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={256}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}
