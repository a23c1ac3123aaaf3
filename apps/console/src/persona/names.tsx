import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { hasCode } from '../api/errors.ts';
import { useRead } from '../api/reading.ts';
import { chatPathOf, type Place } from '../shell/address.ts';

/** Names are not unique, so the id is added wherever it tells more. */
export const labelOf = ({ id, displayName }: { id: string; displayName: string }): string =>
  displayName.toLowerCase() === id.toLowerCase() ? displayName : `${displayName} (${id})`;

/** A list names many personas, so a name is not read again after each change. */
const SELDOM = { staleTime: 'static', refetchInterval: 60_000, gcTime: 60_000 } as const;

export function PersonaName({ id }: { id: string }): ReactNode {
  const { data, error } = useRead('/v1/personas/{id}', { id }, SELDOM);
  if (hasCode(error, 'persona_not_found')) return <bdi>{id} (no such persona)</bdi>;
  return <bdi>{data ? labelOf(data) : id}</bdi>;
}

/** Names the personas that a key or an endpoint is for. */
export function PersonaNames({ ids }: { ids: string[] | null }): ReactNode {
  if (!ids) return 'Every persona';
  const shown = ids.slice(0, 5).map((id, index) => (
    <Fragment key={id}>
      {index > 0 && ', '}
      <PersonaName id={id} />
    </Fragment>
  ));
  return (
    <>
      {shown}
      {ids.length > shown.length && ` and ${ids.length - shown.length} more`}
    </>
  );
}

/** In a room, either of the two may be missing or empty. */
interface Pair extends Place {
  personaId?: string | undefined;
  userId?: string | undefined;
}

export function Partners({ of: { personaId, userId, roomId } }: { of: Pair }): ReactNode {
  return (
    <>
      {personaId && <PersonaName id={personaId} />}
      {personaId && userId && ' with '}
      <bdi>{userId}</bdi>
      {roomId !== undefined && (
        <>
          {' '}
          in the room <bdi>{roomId}</bdi>
        </>
      )}
    </>
  );
}

export function ConversationLink({ of }: { of: Pair }): ReactNode {
  return (
    <Link className="name" to={chatPathOf(of)}>
      <Partners of={of} />
    </Link>
  );
}
