import type { Memory } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useEvents } from '../api/use-events.ts';
import { useLoad } from '../api/use-load.ts';
import { usePages } from '../api/use-pages.ts';
import { go } from '../shell/route.ts';
import { ActionButton, ConfirmButton } from '../ui/action-button.tsx';
import { Check, Choice, Field, Form, type Values } from '../ui/form.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Search } from '../ui/search.tsx';
import { Badge, Empty, Loaded, Paged } from '../ui/states.tsx';
import { moment, spelled } from '../ui/wording.ts';

interface Owner {
  personaId: string;
  /** The conversation whose memories are shown. If undefined, the persona's own are shown. */
  conversationId: string | undefined;
}

const PATHS = { persona: '/v1/personas/{id}/memories', conversation: '/v1/conversations/{id}/memories' } as const;

function OwnerChoice({ personaId, conversationId }: Owner): ReactNode {
  const options = useLoad(conversationId ?? '', async () => {
    const { data } = await kith().request('get', '/v1/conversations', { query: { personaId } });
    if (conversationId && !data.some(({ id }) => id === conversationId))
      data.push(await kith().request('get', '/v1/conversations/{id}', { id: conversationId }));
    return Object.fromEntries(
      data.map(({ id, userId, userName }) => [id, userName ? `${userName} (${userId})` : userId]),
    );
  });
  if (options.error) return <Loaded from={options}>{() => null}</Loaded>;
  return (
    <Choice
      label="Whose memories"
      hint="The latest 100 users. Any other is under Conversations."
      options={{ '': 'Its own life, known in every chat', ...options.data }}
      value={conversationId ?? ''}
      onChange={({ target }) => go('personas', personaId, 'memories', target.value)}
    />
  );
}

function MemoryRow({
  memory,
  successor,
  forget,
}: {
  memory: Memory;
  successor: Memory | undefined;
  forget(): unknown;
}): ReactNode {
  const { text, kind, scope, at, until, pinned, supersededBy } = memory;
  const note = (
    <>
      {pinned && <Badge tone="good">Pinned</Badge>}
      {supersededBy && <Badge tone="warn">Superseded</Badge>} {spelled(kind)} · {moment(at)}
      {until && ` · until ${moment(until)}`}
      {successor && ` · now: ${successor.text}`}
    </>
  );
  return (
    <Row title={supersededBy ? <s>{text}</s> : text} note={note}>
      <ConfirmButton label="Forget" act={forget}>
        “{text}” is forgotten for good{scope === 'persona' && ', in every chat'}.
      </ConfirmButton>
    </Row>
  );
}

function MemoryList({ personaId, conversationId }: Owner): ReactNode {
  const [search, setSearch] = useState('');
  const [id, path] = conversationId ? [conversationId, PATHS.conversation] : [personaId, PATHS.persona];
  const memories = usePages(search, (page) =>
    kith().request('get', path, { id, query: { ...page, ...(search ? { query: search } : { past: 'true' }) } }),
  );
  useEvents(
    { personaId, conversationId },
    { onEvent: ({ type }) => type === (conversationId ? 'memory.consolidated' : 'persona.ready') && memories.reload() },
  );
  const add = (values: Values): Promise<void> =>
    kith()
      .request('post', path, { id, body: { text: values.text('text'), pinned: values.checked('pinned') } })
      .then(memories.reload);

  // A search in a conversation also finds the persona's own facts.
  function forget({ id: memoryId, scope }: Memory): Promise<void> {
    const owner = scope === 'persona' ? personaId : id;
    return kith().request('delete', `${PATHS[scope]}/{memoryId}`, { id: owner, memoryId }).then(memories.reload);
  }

  const learn = conversationId && (
    <ActionButton
      label="Learn from the chat now"
      act={() => kith().request('post', '/v1/conversations/{id}/sleep', { id })}
    />
  );
  const empty = search ? (
    <Empty title="Nothing comes to mind">This is the search that a reply uses.</Empty>
  ) : (
    <Empty title="No facts yet">Facts are learned from chats during sleep, or added here.</Empty>
  );
  return (
    <div className="split">
      <Card title="Memories" action={learn}>
        <Search label="Search memories" onSearch={setSearch} />
        <Paged from={memories} empty={empty}>
          {(memory) => (
            <MemoryRow
              key={memory.id}
              memory={memory}
              successor={memories.data?.data.find((other) => other.id === memory.supersededBy)}
              forget={() => forget(memory)}
            />
          )}
        </Paged>
      </Card>
      <Card title="Add a fact">
        <Form submit="Remember" clears done="Added" onSubmit={add}>
          <Field label="New fact" name="text" required />
          <Check label="Pin it to every prompt" name="pinned" />
        </Form>
      </Card>
    </div>
  );
}

export function Memories(owner: Owner): ReactNode {
  return (
    <>
      <OwnerChoice {...owner} />
      <MemoryList key={owner.conversationId} {...owner} />
    </>
  );
}
