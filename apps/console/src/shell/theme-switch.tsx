import { type ReactNode, useLayoutEffect, useState } from 'react';
import { Icon } from '../ui/icon.tsx';

const STORED = 'kith.theme';

/** Switches between light and dark. The system's theme applies until the operator picks the other one. */
export function ThemeSwitch(): ReactNode {
  const [chosen, setChosen] = useState(() => localStorage.getItem(STORED));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? '';
  }, [chosen]);

  function flip(): void {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const next = (chosen ?? system) === 'dark' ? 'light' : 'dark';
    if (next === system) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, next);
    setChosen(localStorage.getItem(STORED));
  }
  return (
    <button type="button" onClick={flip}>
      <Icon name="moon" /> Theme
    </button>
  );
}
