import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { ActionCalls } from '../actions/action-calls.tsx';
import { Actions } from '../actions/actions.tsx';
import { kith } from '../api/gateway.ts';
import { CLOSELY, useRead } from '../api/reading.ts';
import { FeedbackList } from '../feedback/feedback-list.tsx';
import { Proposals } from '../feedback/proposals.tsx';
import { Memories } from '../memory/memories.tsx';
import { Calendar } from '../schedule/calendar.tsx';
import { Overrides } from '../schedule/overrides.tsx';
import { Schedule } from '../schedule/schedule.tsx';
import { pathTo, usePathParts } from '../shell/address.ts';
import { Studio } from '../studio/studio.tsx';
import { Variants } from '../studio/variants.tsx';
import { Versions } from '../studio/versions.tsx';
import { Triggers } from '../triggers/triggers.tsx';
import { Avatar } from '../ui/avatar.tsx';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Tabs } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { doing } from '../ui/wording.ts';
import { About } from './about.tsx';
import { Conversations } from './conversations.tsx';
import { PreparationNotice } from './preparation.tsx';
import { Settings } from './settings.tsx';
import { StatusBadges } from './status-badges.tsx';

const TABS = {
  about: 'About',
  studio: 'Studio',
  versions: 'Versions',
  feedback: 'Feedback',
  schedule: 'Schedule',
  conversations: 'Conversations',
  memories: 'Memories',
  actions: 'Actions',
  triggers: 'Triggers',
  settings: 'Settings',
};

function PauseButton({ persona: { id, displayName, paused } }: { persona: Persona }): ReactNode {
  const set = (body: { paused: boolean }) => (): unknown => kith().request('patch', '/v1/personas/{id}', { id, body });
  if (paused)
    return (
      <ConfirmButton
        label="Resume"
        needs="changePersona"
        question={`Resume ${displayName}?`}
        act={set({ paused: false })}
      >
        It answers every message that has waited.
      </ConfirmButton>
    );
  return (
    <ConfirmButton label="Pause" needs="changePersona" question={`Pause ${displayName}?`} act={set({ paused: true })}>
      It answers none of its users until you resume. Messages are kept, and a crisis is still answered.
    </ConfirmButton>
  );
}

function Header({ persona }: { persona: Persona }): ReactNode {
  const presence = useRead('/v1/personas/{id}/availability', { id: persona.id }).data?.current;
  return (
    <header className="line profile">
      <title>{`${persona.displayName} · Kith`}</title>
      <Avatar persona={persona} mode={presence?.mode} />
      <div className="grow">
        <h1>{persona.displayName}</h1>
        <p className="muted">
          <StatusBadges persona={persona} /> {presence ? doing(presence) : '…'}
        </p>
      </div>
      <div className="line">
        <PauseButton persona={persona} />
        <Link className="button primary" to={pathTo('chat', persona.id)}>
          Chat
        </Link>
      </div>
    </header>
  );
}

export function PersonaPage(): ReactNode {
  const [, id = '', asked = '', detail] = usePathParts();
  const tab = Object.hasOwn(TABS, asked) ? asked : 'about';
  return (
    <div className="page">
      <Loaded from={useRead('/v1/personas/{id}', { id }, CLOSELY)}>
        {(persona) => (
          <>
            <Header persona={persona} />
            <Tabs base={['personas', id]} tabs={TABS} current={tab} />
            <PreparationNotice persona={persona} />
            {tab === 'about' && <About persona={persona} />}
            {tab === 'studio' && <Studio persona={persona} />}
            {tab === 'studio' && <Variants persona={persona} />}
            {tab === 'versions' && <Versions persona={persona} />}
            {tab === 'feedback' && <Proposals personaId={id} />}
            {tab === 'feedback' && <FeedbackList personaId={id} />}
            {tab === 'schedule' && <Schedule persona={persona} />}
            {tab === 'schedule' && <Calendar persona={persona} />}
            {tab === 'schedule' && <Overrides persona={persona} />}
            {tab === 'conversations' && <Conversations personaId={id} />}
            {tab === 'memories' && <Memories persona={persona} conversationId={detail || undefined} />}
            {tab === 'actions' && <Actions persona={persona} />}
            {tab === 'actions' && <ActionCalls personaId={id} />}
            {tab === 'triggers' && <Triggers target={{ personaId: id }} />}
            {tab === 'settings' && <Settings persona={persona} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
