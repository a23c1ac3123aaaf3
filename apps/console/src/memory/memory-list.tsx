import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, usePages, useRead } from '../api/reading.ts';
import { useFilter } from '../shell/address.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Check, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged } from '../ui/lists.tsx';
import { Search } from '../ui/search.tsx';
import { Empty } from '../ui/states.tsx';
import { TaskNotice, useWatched } from '../ui/task-notice.tsx';
import { KeyFields, loreFieldsOf, loreValuesOf } from './lore-fields.tsx';
import { MemoryRow } from './memory-row.tsx';
import { type Owner, operationOf, PATHS } from './owner.ts';

function AddFact({ owner }: { owner: Owner }): ReactNode {
  const draft = useDraft(['new fact', owner.id], { text: '', userId: '', pinned: false, ...loreValuesOf({}) });
  const { text, pinned, keys } = draft.values;
  const userId = draft.values.userId.trim();
  const body = { text, pinned, ...(userId && { userId }), ...loreFieldsOf(draft.values) };
  const add = (): unknown => kith().request('post', PATHS[owner.scope], { id: owner.id, body });
  return (
    <Card title="Add a fact">
      <Form submit="Remember" needs={operationOf('add', owner)} draft={draft} done="Added" onSubmit={add}>
        <Field label="New fact" required {...draft.bind('text')} />
        {owner.scope === 'room' && (
          <Field
            label="About the user"
            placeholder="Optional"
            hint="Their id. The fact is erased with them."
            {...draft.bind('userId')}
          />
        )}
        <KeyFields draft={draft} />
        <Check
          label={keys.trim() ? 'Pin it, to come first when a key comes up' : 'Pin it to every prompt'}
          {...draft.bind('pinned')}
        />
      </Form>
    </Card>
  );
}

/** Lists an owner's memories. A room has no one `persona`. */
export function MemoryList({ persona, owner }: { persona?: Persona; owner: Owner }): ReactNode {
  const { id, scope } = owner;
  const chat = scope === 'room' ? '/v1/rooms/{id}' : '/v1/conversations/{id}';
  const [search, setSearch] = useFilter('search');
  const memories = usePages(
    ['memories', owner, search],
    (page) =>
      reader().request('get', PATHS[scope], {
        id,
        query: { ...page, ...(search ? { query: search } : { past: 'true' }) },
      }),
    // A search may call the embedding model, so it is not repeated on a timer.
    search ? { refetchInterval: false } : CLOSELY,
  );
  const tasks = useRead(`${chat}/tasks`, { id }, { ...CLOSELY, enabled: scope !== 'persona' });
  const watched = useWatched(id, tasks.data?.data);

  async function learn(): Promise<void> {
    const { queued } = await kith().request('post', `${chat}/sleep`, { id });
    if (!queued)
      throw new Error(
        `This ${persona ? 'persona' : "room's first persona"} learns nothing from chats. Its memory or its model for learning is off.`,
      );
    watched.watch([{ kind: 'sleep', date: null }]);
  }
  const learns = scope === 'room' || (scope === 'conversation' && persona?.memory === 'auto');
  const learnButton = learns && (
    <ConfirmButton
      label="Learn now"
      needs={scope === 'room' ? 'requestRoomSleep' : 'requestSleep'}
      question="Learn from this chat now?"
      act={learn}
    >
      The model reads the new messages and makes facts from them. A new fact may supersede an older one.
    </ConfirmButton>
  );
  const empty = search ? (
    <Empty title="Nothing comes to mind">A reply uses the same search, but finds lore only by its keys.</Empty>
  ) : (
    <Empty title="No facts yet">Facts are learned from chats during sleep, or added here.</Empty>
  );
  return (
    <div className="split">
      <Card title="Memories" action={learnButton}>
        <TaskNotice watched={watched} />
        <Search label="Search memories" value={search} onChange={setSearch} />
        <Paged from={memories} keyOf={byId} empty={empty}>
          {(memory) => (
            <MemoryRow
              memory={memory}
              // A search in a conversation also finds the persona's own facts.
              owner={persona && memory.scope === 'persona' ? { scope: 'persona', id: persona.id } : owner}
              successor={memories.page.data?.data.find((other) => other.id === memory.supersededBy)}
            />
          )}
        </Paged>
      </Card>
      <AddFact owner={owner} />
    </div>
  );
}
