import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { ActionCalls } from '../operations/action-calls.tsx';
import { href } from '../shell/route.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { Avatar } from '../ui/avatar.tsx';
import { nowIn } from '../ui/dates.ts';
import { Card, Tabs, Values } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { doing, moment, spelled } from '../ui/wording.ts';
import { Actions } from './actions.tsx';
import { Conversations } from './conversations.tsx';
import { Memories } from './memories.tsx';
import { Overrides } from './overrides.tsx';
import { Schedule } from './schedule.tsx';
import { Settings } from './settings.tsx';
import { StatusBadges } from './status-badges.tsx';

const TABS = {
  about: 'About',
  schedule: 'Schedule',
  conversations: 'Conversations',
  memories: 'Memories',
  actions: 'Actions',
  settings: 'Settings',
};

const REFRESH_MS = 10_000;

function About({ persona }: { persona: Persona }): ReactNode {
  const { id, biography, seed, status, failure, timezone, locale, country, pace, style, createdAt } = persona;
  const facts = {
    Id: id,
    'Local time': `${nowIn(timezone).time}, ${timezone}`,
    Language: [locale, country].filter(Boolean).join(', '),
    Pace: spelled(pace),
    ...(style.description ? { 'Texting style': style.description } : {}),
    Created: moment(createdAt),
  };
  return (
    <div className="split">
      <Card title="Biography">
        {status === 'failed' && <Notice tone="bad">Preparing failed, so it answers from its seed. {failure}</Notice>}
        {status === 'preparing' && <Notice>The biography is being written.</Notice>}
        <p className="prose">{biography || seed}</p>
        {biography && biography !== seed && (
          <details>
            <summary>Seed</summary>
            <p className="prose muted">{seed}</p>
          </details>
        )}
      </Card>
      <Card title="Details">
        <Values look="facts" of={facts} />
      </Card>
    </div>
  );
}

interface PersonaProps {
  id: string;
  tab: string | undefined;
  detail: string | undefined;
}

export function PersonaPage({ id, tab: asked = '', detail }: PersonaProps): ReactNode {
  const tab = Object.hasOwn(TABS, asked) ? asked : 'about';
  const state = useLoad(
    id,
    () =>
      Promise.all([
        kith().request('get', '/v1/personas/{id}', { id }),
        kith().request('get', '/v1/personas/{id}/availability', { id }),
      ]),
    REFRESH_MS,
  );
  const setPaused = (paused: boolean): Promise<void> =>
    kith().request('patch', '/v1/personas/{id}', { id, body: { paused } }).then(state.reload);

  return (
    <div className="page">
      <Loaded from={state}>
        {([persona, { current }]) => (
          <>
            <title>{`${persona.displayName} · Kith`}</title>
            <header className="line profile">
              <Avatar persona={persona} mode={current.mode} />
              <div className="grow">
                <h1>{persona.displayName}</h1>
                <p className="muted">
                  <StatusBadges persona={persona} /> {doing(current)}
                </p>
              </div>
              <div className="line">
                <ActionButton label={persona.paused ? 'Resume' : 'Pause'} act={() => setPaused(!persona.paused)} />
                <a className="button primary" href={href('chat', id)}>
                  Chat
                </a>
              </div>
            </header>
            <Tabs base={['personas', id]} tabs={TABS} current={tab} />
            {tab === 'about' && <About persona={persona} />}
            {tab === 'schedule' && <Schedule persona={persona} onChange={state.reload} />}
            {tab === 'schedule' && <Overrides id={id} onChange={state.reload} />}
            {tab === 'conversations' && <Conversations personaId={id} />}
            {tab === 'memories' && <Memories personaId={id} conversationId={detail} />}
            {tab === 'actions' && <Actions personaId={id} />}
            {tab === 'actions' && <ActionCalls personaId={id} />}
            {tab === 'settings' && <Settings persona={persona} onChange={state.reload} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
