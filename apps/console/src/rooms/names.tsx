import type { Room, RoomMessage } from '@kith/contracts';
import type { ReactNode } from 'react';
import { labelOf } from '../persona/names.tsx';
import { Badge } from '../ui/states.tsx';

export const titleOf = ({ id, name }: Room): string => name || id;

/** Names one of a room's personas. One that has left goes by its id. */
export const castName = ({ personas }: Room, id: string): string =>
  personas.find((persona) => persona.id === id)?.displayName ?? id;

export const castOptions = ({ personas }: Room, prefix = ''): Record<string, string> =>
  Object.fromEntries(personas.map((persona) => [prefix + persona.id, labelOf(persona)]));

/** Says who wrote a line. A user may take any name, so the kind of speaker comes first, where no name can put it. */
export function Speaker({ of }: { of: Pick<RoomMessage, 'userId' | 'personaId' | 'name'> }): ReactNode {
  const id = of.personaId ?? of.userId ?? '';
  return (
    <span className="speaker">
      {of.personaId === undefined ? <Badge>User</Badge> : <Badge tone="good">AI</Badge>}{' '}
      <strong>
        <bdi>{of.name ?? id}</bdi>
      </strong>{' '}
      {of.name && of.name.toLowerCase() !== id.toLowerCase() && <bdi className="muted">{id}</bdi>}
    </span>
  );
}
