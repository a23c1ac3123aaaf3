import { type ReactNode, useState } from 'react';
import { hasCode } from '../api/errors.ts';
import { reader } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import type { Bound } from '../ui/draft.ts';
import { Check, memberOf } from '../ui/fields.tsx';
import { Search } from '../ui/search.tsx';
import { Loaded } from '../ui/states.tsx';
import { labelOf, PersonaName, PersonaNames } from './names.tsx';

const MATCHES = 8;

/** Picks personas by name. Picking none means every persona, unless `ifNone` says otherwise. */
export function PersonaPicker({ ifNone, ...picked }: Bound<string[]> & { ifNone?: string }): ReactNode {
  const [search, setSearch] = useState('');
  const matches = useRead('/v1/personas', { query: { search: search || undefined, limit: MATCHES } });
  return (
    <fieldset className="picker">
      <legend>Personas</legend>
      <Search label="Find a persona" value={search} onChange={setSearch} />
      <Loaded from={matches}>
        {({ data, nextCursor }) => (
          <>
            {data.map((persona) => (
              <Check key={persona.id} label={labelOf(persona)} {...memberOf(picked, persona.id)} />
            ))}
            {picked.value
              .filter((id) => !data.some((persona) => persona.id === id))
              .map((id) => (
                <Check key={id} label={<PersonaName id={id} />} {...memberOf(picked, id)} />
              ))}
            {nextCursor && <small>Search to find others.</small>}
            {data.length === 0 && <small>No persona matches.</small>}
          </>
        )}
      </Loaded>
      <small>For: {(picked.value.length === 0 && ifNone) || <PersonaNames ids={orEvery(picked.value)} />}</small>
    </fieldset>
  );
}

/** The API takes null, and not an empty list, for every persona or every event. */
export const orEvery = <T,>(picked: T[]): T[] | null => (picked.length > 0 ? picked : null);

/** Refuses a persona that was deleted after it was picked. The API takes any id, since a key may create its personas. */
export async function checkPicked(ids: string[]): Promise<void> {
  for (const id of ids) {
    try {
      await reader().request('get', '/v1/personas/{id}', { id });
    } catch (error) {
      throw hasCode(error, 'persona_not_found') ? new Error(`The persona ${id} has been deleted. Untick it.`) : error;
    }
  }
}
