import type { ReactNode } from 'react';
import { setKey, useCredentials } from '../api/credentials.ts';
import { ChatPage, LatestChat } from '../chat/chat-page.tsx';
import { FleetPage } from '../fleet/fleet-page.tsx';
import { OperationsPage } from '../operations/operations-page.tsx';
import { PersonaPage } from '../persona/persona-page.tsx';
import { Icon } from '../ui/icon.tsx';
import { Empty } from '../ui/states.tsx';
import logo from './logo.svg';
import { href, useRoute } from './route.ts';
import { SignIn } from './sign-in.tsx';
import { ThemeSwitch } from './theme-switch.tsx';

const SECTIONS = [
  { name: 'chat', label: 'Chat' },
  { name: 'personas', label: 'Fleet' },
  { name: 'operations', label: 'Operations' },
] as const;

function pageAt([section = 'personas', id, tab, detail]: string[]): ReactNode {
  if (section === 'chat') return id ? <ChatPage personaId={id} /> : <LatestChat />;
  if (section === 'conversations' && id) return <ChatPage conversationId={id} />;
  if (section === 'personas') return id ? <PersonaPage id={id} tab={tab} detail={detail} /> : <FleetPage />;
  if (section === 'operations') return <OperationsPage tab={id} detail={tab} />;
  return (
    <Empty title="There is no such page">
      <a href={href('personas')}>Go to the fleet</a>
    </Empty>
  );
}

export function App(): ReactNode {
  const { key, refused } = useCredentials();
  const route = useRoute();
  if (!key) return <SignIn refused={refused} />;
  const section = route[0] === 'conversations' ? 'chat' : (route[0] ?? 'personas');
  return (
    <div className="shell" key={key}>
      <nav aria-label="Main">
        <span className="brand">
          <img src={logo} alt="" /> Kith
        </span>
        {SECTIONS.map(({ name, label }) => (
          <a key={name} href={href(name)} aria-current={section === name ? 'page' : undefined}>
            <Icon name={name} /> {label}
          </a>
        ))}
        <a className="reference" href="docs" target="_blank" rel="noreferrer">
          <Icon name="reference" /> API reference
        </a>
        <ThemeSwitch />
        <button type="button" onClick={() => setKey(null)}>
          <Icon name="leave" /> Sign out
        </button>
      </nav>
      {/* Another page starts at its top. Another tab of the same page keeps the focus. */}
      <main key={section === 'operations' ? section : route.slice(0, 2).join('/')}>{pageAt(route)}</main>
    </div>
  );
}
