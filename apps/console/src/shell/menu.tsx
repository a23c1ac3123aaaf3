import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Caller } from '../api/caller.ts';
import { setKey } from '../api/credentials.ts';
import { Icon } from '../ui/icon.tsx';
import { counted, joined, spelled } from '../ui/wording.ts';
import logo from './logo.svg';
import { ThemeSwitch } from './theme-switch.tsx';

const SECTIONS = [
  { name: 'chat', label: 'Chat' },
  { name: 'rooms', label: 'Rooms' },
  { name: 'personas', label: 'Fleet' },
  { name: 'knowledge', label: 'Knowledge' },
  { name: 'stories', label: 'Stories' },
  { name: 'operations', label: 'Operations' },
] as const;

export function Menu({ section, caller }: { section: string | undefined; caller: Caller | undefined }): ReactNode {
  const current = section === 'conversations' ? 'chat' : section;
  return (
    <nav aria-label="Main">
      <span className="brand">
        <img src={logo} alt="" /> Kith
      </span>
      {SECTIONS.map(({ name, label }) => (
        <Link key={name} to={`/${name}`} aria-current={current === name ? 'page' : undefined}>
          <Icon name={name} /> {label}
        </Link>
      ))}
      <a className="reference" href="docs" target="_blank" rel="noreferrer">
        <Icon name="reference" /> API reference
      </a>
      <ThemeSwitch />
      <button type="button" onClick={() => setKey(null)}>
        <Icon name="leave" /> Sign out
      </button>
      {caller && (
        <small className="role">
          {joined(`${spelled(caller.role)} key`, caller.personaIds && counted(caller.personaIds.length, 'persona'))}
        </small>
      )}
    </nav>
  );
}
