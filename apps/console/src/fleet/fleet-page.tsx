import type { Mode, Page, Parsed } from '@kith/contracts';
import { type DragEvent, type ReactNode, use, useState } from 'react';
import { Link } from 'react-router';
import useSessionStorageState from 'use-session-storage-state';
import { reader } from '../api/gateway.ts';
import { type PageRequest, useFleet, usePages } from '../api/reading.ts';
import { StatusBadges } from '../persona/status-badges.tsx';
import { pathTo, useFilter, useOption } from '../shell/address.ts';
import { Avatar } from '../ui/avatar.tsx';
import { Button } from '../ui/buttons.tsx';
import { nowIn, placeOf } from '../ui/dates.ts';
import { Choice } from '../ui/fields.tsx';
import { Icon } from '../ui/icon.tsx';
import { SectionHeader } from '../ui/layout.tsx';
import { byId, Paged } from '../ui/lists.tsx';
import { Search } from '../ui/search.tsx';
import { Empty } from '../ui/states.tsx';
import { GoneContext } from '../ui/steady.ts';
import { counted, doing, MODES } from '../ui/wording.ts';
import { CreateDialog } from './create-dialog.tsx';
import { type Created, Progress } from './progress.tsx';

type Listed = Parsed<'listPersonas', 'response'>['data'][number];

/**
 * A filter by presence can give a short page though more match. The first page shows at once what one request has found.
 * A later one reads on until it is full, but only so far, since a fleet may take a thousand requests.
 */
async function readPage(
  search: string,
  presence: Mode | '',
  { limit, cursor }: PageRequest,
  requests = cursor ? 10 : 1,
): Promise<Page<Listed>> {
  const query = { search: search || undefined, presence: presence || undefined, limit, cursor };
  const { data, nextCursor } = await reader().request('get', '/v1/personas', { query });
  if (data.length === limit || !nextCursor || requests === 1) return { data, nextCursor };
  const rest = await readPage(search, presence, { limit: limit - data.length, cursor: nextCursor }, requests - 1);
  return { ...rest, data: [...data, ...rest.data] };
}

function PersonaCard({ persona }: { persona: Listed }): ReactNode {
  const { id, displayName, availability, timezone } = persona;
  return (
    <li className={use(GoneContext) ? 'card gone' : 'card'}>
      <Avatar persona={persona} mode={availability.mode} />
      <div className="grow">
        <Link className="clipped name" to={pathTo('personas', id)}>
          {displayName}
        </Link>
        <span className="presence">{doing(availability)}</span>
        <small className="clipped">
          <StatusBadges persona={persona} /> {nowIn(timezone).time} in {placeOf(timezone)} · {id}
        </small>
      </div>
      <Link className="button quiet" to={pathTo('chat', id)} aria-label={`Chat with ${displayName}`}>
        <Icon name="chat" />
      </Link>
    </li>
  );
}

export function FleetPage(): ReactNode {
  const [search, setSearch] = useFilter('search');
  const presence = useOption('presence', { '': 'Any', ...MODES }, '');
  const [creating, setCreating] = useState<{ card?: File | undefined }>();
  const [created, setCreated, { removeItem: dismiss }] = useSessionStorageState<Created>('kith.created');
  const fleet = useFleet();
  const personas = usePages(['personas', search, presence.value], (page) => readPage(search, presence.value, page));

  function onDrop(event: DragEvent): void {
    const [card] = event.dataTransfer.files;
    if (!card) return;
    event.preventDefault();
    dismiss();
    setCreating({ card });
  }

  function onCreated(persona: Created): void {
    setCreating(undefined);
    setCreated(persona);
  }

  const size = fleet ? counted(fleet.personas, 'persona') : 'Personas';
  const empty =
    search || presence.value ? (
      <Empty title="No persona matches">The search looks at names and ids.</Empty>
    ) : (
      <Empty title="No personas yet">Create one from a few sentences, or drop a character card on this page.</Empty>
    );
  return (
    <section className="page" aria-label="Fleet" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <SectionHeader title="Fleet" note={fleet?.paused ? `${size}, all paused` : size}>
        <Button label="New persona" needs="createPersona" className="primary" onPress={() => setCreating({})} />
      </SectionHeader>
      <div className="filters">
        <Search label="Search by name or id" value={search} onChange={setSearch} />
        <Choice label="Presence" {...presence} />
      </div>
      <Paged from={personas} keyOf={byId} empty={empty} className="personas">
        {(persona) => <PersonaCard persona={persona} />}
      </Paged>
      {creating && (
        <CreateDialog
          card={creating.card}
          onCard={(card) => setCreating({ card })}
          onCreated={onCreated}
          onClose={() => setCreating(undefined)}
        />
      )}
      {created && <Progress created={created} onClose={dismiss} />}
    </section>
  );
}
