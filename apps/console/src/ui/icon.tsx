import type { ReactNode } from 'react';

const PATHS = {
  chat: 'M12 3a9 9 0 1 1 0 18H3v-9a9 9 0 0 1 9-9z',
  personas: 'M9 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM2 21a7 6 0 0 1 14 0M17 5a4 4 0 0 1 0 7M19 16c2 1 3 3 3 5',
  rooms: 'M3 4h13v9H8l-5 4zM20 9h1v12l-4-3H10v-1',
  knowledge: 'M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1zM12 6v14',
  stories: 'M12 21v-8L6 7V3M12 13l6-6V3M3 6l3-3 3 3M15 6l3-3 3 3',
  operations: 'M2 12h5l3-8 4 16 3-8h5',
  reference: 'm8 7-5 5 5 5M16 7l5 5-5 5',
  leave: 'M10 4H4v16h6M15 8l4 4-4 4M9 12h10',
  moon: 'M20 14A8.500 8.500 0 1 1 10 4a7 7 0 0 0 10 10z',
  send: 'M12 19V5M6 11l6-6 6 6',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3',
  stop: 'M7 7h10v10H7z',
  close: 'M6 6l12 12M18 6 6 18',
  plus: 'M12 5v14M5 12h14',
  upload: 'M12 15V4M7 9l5-5 5 5M4 15v5h16v-5',
  thumb: 'M7 11v9H3v-9zM7 11l4-8c2 0 3 1 3 3l-1 4h6c1 0 2 1 2 2l-2 7c0 1-1 1-2 1H7',
  tray: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5',
} as const;

export function Icon({ name }: { name: keyof typeof PATHS }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
