import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { HashRouter, Link, Navigate, Route, Routes } from 'react-router';
import { newCache } from '../api/cache.ts';
import { CallerContext } from '../api/caller.ts';
import { useCredentials } from '../api/credentials.ts';
import { ONCE, useRead } from '../api/reading.ts';
import { ConversationPage, LatestChat, OwnChatPage } from '../chat/chat-pages.tsx';
import { FleetPage } from '../fleet/fleet-page.tsx';
import { CollectionPage } from '../knowledge/collection-page.tsx';
import { KnowledgePage } from '../knowledge/knowledge-page.tsx';
import { OperationsPage } from '../operations/operations-page.tsx';
import { PersonaPage } from '../persona/persona-page.tsx';
import { RoomPage } from '../rooms/room-page.tsx';
import { RoomsPage } from '../rooms/rooms-page.tsx';
import { RunPage } from '../stories/run-page.tsx';
import { StoriesPage, StoryPage } from '../stories/story-pages.tsx';
import { WhyPanel } from '../turns/why-panel.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { usePathParts } from './address.ts';
import { Menu } from './menu.tsx';
import { SignIn } from './sign-in.tsx';

function Pages(): ReactNode {
  const missing = (
    <Empty title="There is no such page">
      <Link to="/personas">Go to the fleet</Link>
    </Empty>
  );
  return (
    <Routes>
      <Route index element={<Navigate to="/personas" replace />} />
      <Route path="chat" element={<LatestChat />} />
      <Route path="chat/:id" element={<OwnChatPage />} />
      <Route path="conversations/:id" element={<ConversationPage />} />
      <Route path="rooms" element={<RoomsPage />} />
      <Route path="rooms/:id/*" element={<RoomPage />} />
      <Route path="personas" element={<FleetPage />} />
      <Route path="personas/:id/*" element={<PersonaPage />} />
      <Route path="knowledge" element={<KnowledgePage />} />
      <Route path="knowledge/:id" element={<CollectionPage />} />
      <Route path="stories" element={<StoriesPage />} />
      <Route path="stories/:id" element={<StoryPage />} />
      <Route path="stories/:id/:runId" element={<RunPage />} />
      <Route path="operations/*" element={<OperationsPage />} />
      <Route path="*" element={missing} />
    </Routes>
  );
}

function Shell(): ReactNode {
  const [section, id] = usePathParts();
  const caller = useRead('/v1/caller', {}, ONCE);
  return (
    <div className="shell">
      <Menu section={section} caller={caller.data} />
      {/* Another page starts at its top. Another tab of the same page keeps the focus. */}
      <main key={section === 'operations' ? section : `${section}/${id}`}>
        <Loaded from={caller}>
          {(data) => (
            <CallerContext value={data}>
              <Pages />
              <WhyPanel />
            </CallerContext>
          )}
        </Loaded>
      </main>
    </div>
  );
}

/** Each key has a cache of its own, so nothing that one key read is shown to the next. */
function Cached({ children }: { children: ReactNode }): ReactNode {
  const [cache] = useState(newCache);
  return <QueryClientProvider client={cache}>{children}</QueryClientProvider>;
}

export function App(): ReactNode {
  const { key, refused } = useCredentials();
  // The page's path lives in the fragment, so that the gateway serves one file for every page.
  const signedIn = (
    <HashRouter useTransitions={false}>
      <Shell />
    </HashRouter>
  );
  return <Cached key={key}>{key ? signedIn : <SignIn refused={refused} />}</Cached>;
}
