import type { Collection, Persona } from '@kith/contracts';
import { LIMITS } from '@kith/contracts/limits';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useMay } from '../api/caller.ts';
import { reader } from '../api/gateway.ts';
import { changePersona } from '../persona/change.ts';
import { type Bound, useDraft } from '../ui/draft.ts';
import { Check, memberOf } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { contentsOf, titleOf } from './wording.ts';

async function readAll(): Promise<Collection[]> {
  const all: Collection[] = [];
  for await (const one of reader().list('/v1/collections', { query: { limit: LIMITS.page } })) all.push(one);
  return all;
}

/** Reads every collection, if the key may list them. */
export function useAllCollections(): UseQueryResult<Collection[]> {
  return useQuery({ queryKey: ['all collections'], queryFn: readAll, enabled: useMay('listCollections') });
}

export function CollectionChecks({ offered, picked }: { offered: Collection[]; picked: Bound<string[]> }): ReactNode {
  // A collection that was deleted after it was ticked stays in view, so that it can be unticked.
  const missing = picked.value.filter((id) => !offered.some((collection) => collection.id === id));
  return (
    <>
      {offered.map((collection) => (
        <Check
          key={collection.id}
          label={
            <>
              {titleOf(collection)} <small>{contentsOf(collection)}</small>
            </>
          }
          {...memberOf(picked, collection.id)}
        />
      ))}
      {missing.map((id) => (
        <Check key={id} label={`${id} (no such collection)`} {...memberOf(picked, id)} />
      ))}
    </>
  );
}

const fieldsOf = ({ collections }: Persona): { collections: string[] } => ({ collections });

function Choices({ persona, offered }: { persona: Persona; offered: Collection[] }): ReactNode {
  const draft = useDraft(['collections', persona.id, persona.createdAt], fieldsOf(persona));
  const picked = draft.bind('collections');
  const save = (): Promise<void> => changePersona(persona.id, (latest) => draft.changesTo(fieldsOf(latest)));
  if (offered.length + picked.value.length === 0)
    return <p className="muted">There is no collection to choose from.</p>;
  return (
    <Form submit="Save collections" needs="changePersona" draft={draft} done="Saved" onSubmit={save}>
      <p className="muted">
        Passages that match a message enter the prompt, so any user of this persona may hear them.
      </p>
      <CollectionChecks offered={offered} picked={picked} />
    </Form>
  );
}

/** Chooses the collections that a persona draws on. */
export function PersonaCollections({ persona }: { persona: Persona }): ReactNode {
  const enabled = useMay('listCollections');
  const offered = useAllCollections();
  return (
    <Card title="Knowledge" action={enabled && <Link to="/knowledge">All collections</Link>}>
      {enabled ? (
        <Loaded from={offered}>{(collections) => <Choices persona={persona} offered={collections} />}</Loaded>
      ) : (
        <p className="muted">It draws on {persona.collections.join(', ') || 'no collection'}.</p>
      )}
    </Card>
  );
}
