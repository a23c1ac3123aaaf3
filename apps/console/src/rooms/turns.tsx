import type { Room, RoomTurn } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { useRead } from '../api/reading.ts';
import { FailureNotice } from '../chat/turn-notice.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { WAITS } from '../turns/wording.ts';
import { moment } from '../ui/wording.ts';
import { castName } from './names.tsx';

const STAGES: Partial<Record<RoomTurn['state'], string>> = {
  waiting: 'Has yet to read',
  recalling: 'Recalling',
  drafting: WAITS.model,
};

function waitOf({ state, deferred }: RoomTurn, isInLine: boolean): string {
  if (isInLine) return WAITS.floor;
  if (!deferred) return STAGES[state] ?? WAITS.pace;
  return `${WAITS[deferred.reason]}${deferred.until ? ` until ${moment(deferred.until)} your time` : ''}`;
}

/** Says which personas owe a reply and what each waits for, and which replies failed. */
export function Turns({ room, turns }: { room: Room; turns: RoomTurn[] }): ReactNode {
  const mayExplain = useMay('getTurn');
  const waiting = turns.filter(({ failure, typing }) => !failure && !typing);
  // A room's own turns do not tell a wait for the floor from a wait for the model.
  const enabled = useMay('listTurns') && waiting.length > 0;
  const inLine = useRead('/v1/turns', { query: { roomId: room.id, waiting: 'floor' } }, { enabled }).data?.data ?? [];
  return (
    waiting.length + turns.filter(({ failure }) => failure).length > 0 && (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can focus
      <section className="room-turns" aria-label="Who is waiting" tabIndex={0}>
        {turns.map(({ id, personaId, failure }) => {
          const title = `The reply of ${castName(room, personaId)} failed.`;
          return failure && <FailureNotice key={id} turnId={id} title={title} failure={failure} />;
        })}
        {waiting.map((turn) => (
          <p key={turn.id} className="wait">
            <strong>
              <bdi>{castName(room, turn.personaId)}</bdi>
            </strong>
            {`: ${waitOf(
              turn,
              inLine.some(({ id }) => id === turn.id),
            )}. `}
            {mayExplain && <WhyButton label="Why?" className="link" turnId={turn.id} />}
          </p>
        ))}
      </section>
    )
  );
}
