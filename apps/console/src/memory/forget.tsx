import type { Memory } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ONCE } from '../api/reading.ts';
import { Answer } from '../ui/buttons.tsx';
import { Loaded } from '../ui/states.tsx';
import { type Owner, PATHS } from './owner.ts';

function Affected({ title, memories }: { title: string; memories: Memory[] }): ReactNode {
  if (memories.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul className="quotes" aria-label={title}>
        {memories.map(({ id, text }) => (
          <li key={id} dir="auto">
            {text}
          </li>
        ))}
      </ul>
    </>
  );
}

const REST: Record<Owner['scope'], string> = {
  persona: 'It is forgotten in every chat. Drafts and traces that hold it go too.',
  conversation: "What the summary says of it goes too, as do this conversation's traces and any draft under way.",
  room: "What the summary says of it goes too, as do this room's traces and any draft under way.",
};

/** Shows all that forgetting a memory takes with it, and asks. */
export function Forget({ owner, memory, close }: { owner: Owner; memory: Memory; close(): void }): ReactNode {
  const path = `${PATHS[owner.scope]}/{memoryId}` as const;
  const target = { id: owner.id, memoryId: memory.id };
  const preview = useQuery({
    queryKey: ['forgetting', path, target],
    queryFn: () => kith().request('delete', path, { ...target, query: { dryRun: 'true' } }),
    ...ONCE,
  });
  return (
    <Loaded from={preview}>
      {({ facts, messages }) => (
        <>
          <Affected title="Facts that are deleted" memories={facts} />
          <Affected title="Messages that are hidden from the persona" memories={messages} />
          <p>{REST[owner.scope]} This cannot be undone.</p>
          <Answer label="Forget" className="danger" act={() => kith().request('delete', path, target)} close={close} />
        </>
      )}
    </Loaded>
  );
}
