import { type DragEvent, type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { usePages } from '../api/use-pages.ts';
import { StatusBadges } from '../persona/status-badges.tsx';
import { href } from '../shell/route.ts';
import { Avatar } from '../ui/avatar.tsx';
import { nowIn } from '../ui/dates.ts';
import { Icon } from '../ui/icon.tsx';
import { Search } from '../ui/search.tsx';
import { Empty, Paged } from '../ui/states.tsx';
import { counted, doing } from '../ui/wording.ts';
import { CreateDialog } from './create-dialog.tsx';

const REFRESH_MS = 15_000;

export function FleetPage(): ReactNode {
  const [search, setSearch] = useState('');
  const [creating, setCreating] = useState<{ card?: File }>();
  const fleet = useLoad('fleet', () => kith().request('get', '/v1/fleet', {}), REFRESH_MS);
  const personas = usePages(
    search,
    (page) => kith().request('get', '/v1/personas', { query: { ...page, search: search || undefined } }),
    REFRESH_MS,
  );

  function onDrop(event: DragEvent): void {
    const [card] = event.dataTransfer.files;
    if (!card) return;
    event.preventDefault();
    setCreating({ card });
  }

  function onClose(): void {
    setCreating(undefined);
    void Promise.all([personas.reload(), fleet.reload()]);
  }

  const empty = search ? (
    <Empty title="No persona matches">The search looks at names and ids.</Empty>
  ) : (
    <Empty title="No personas yet">Create one from a few sentences, or drop a character card on this page.</Empty>
  );
  return (
    <section className="page" aria-label="Fleet" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <title>Fleet · Kith</title>
      <header className="line spread">
        <div>
          <h1>Fleet</h1>
          <p className="muted">
            {fleet.data ? counted(fleet.data.personas, 'persona') : 'Personas'}
            {fleet.data?.paused && ', all paused'}
          </p>
        </div>
        <button type="button" className="primary" onClick={() => setCreating({})}>
          <Icon name="plus" /> New persona
        </button>
      </header>
      <Search label="Search by name or id" onSearch={setSearch} />
      <Paged from={personas} empty={empty} className="personas">
        {(persona) => (
          <li key={persona.id} className="card">
            <Avatar persona={persona} mode={persona.availability.mode} />
            <div className="grow">
              <a className="clipped name" href={href('personas', persona.id)}>
                {persona.displayName}
              </a>
              <span className="clipped" title={doing(persona.availability)}>
                {doing(persona.availability)}
              </span>
              <small className="clipped">
                <StatusBadges persona={persona} /> {nowIn(persona.timezone).time} local · {persona.id}
              </small>
            </div>
            <a className="button quiet" href={href('chat', persona.id)} aria-label={`Chat with ${persona.displayName}`}>
              <Icon name="chat" />
            </a>
          </li>
        )}
      </Paged>
      {creating && <CreateDialog card={creating.card} onCard={(card) => setCreating({ card })} onClose={onClose} />}
    </section>
  );
}
