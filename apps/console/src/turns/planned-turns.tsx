import type { TurnSummary } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { kith } from '../api/gateway.ts';
import { CLOSELY, useRead } from '../api/reading.ts';
import { Partners } from '../persona/names.tsx';
import type { Place } from '../shell/address.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, List, Row } from '../ui/lists.tsx';
import { joined, moment } from '../ui/wording.ts';

const KINDS: Partial<Record<TurnSummary['trigger'], string>> = {
  opener: 'An opener',
  reminder: 'A reminder',
  action: "An action's report",
  operator: 'A request to speak',
};

/** Offers to cancel a waiting turn, unless it answers a message. */
export function CancelTurnButton({ turn: { id, trigger } }: { turn: TurnSummary }): ReactNode {
  return (
    trigger !== 'message' && (
      <ConfirmButton
        label="Call off"
        needs="cancelTurn"
        className="risky"
        question="Call off this turn?"
        act={() => kith().request('delete', '/v1/turns/{id}', { id })}
      >
        The persona does not send it, and the user is not told.
      </ConfirmButton>
    )
  );
}

/** Lists the turns that the personas of a chat are to start. It shows nothing while there are none. */
export function PlannedTurns({ place }: { place: Place }): ReactNode {
  const query = { ...place, state: 'waiting', limit: 100 } as const;
  const page = useRead('/v1/turns', { query }, { ...CLOSELY, enabled: useMay('listTurns') }).data;
  const planned = page?.data.filter(({ trigger }) => trigger !== 'message') ?? [];
  return (
    planned.length > 0 && (
      <Card title="Planned turns">
        <List items={planned} keyOf={byId} empty={null}>
          {(turn) => (
            <Row
              title={<Partners of={turn} />}
              note={joined(KINDS[turn.trigger], turn.expectedAt && `Expected at ${moment(turn.expectedAt)} your time`)}
            >
              <CancelTurnButton turn={turn} />
            </Row>
          )}
        </List>
        {page?.nextCursor && <small>Only the newest {query.limit} are shown.</small>}
      </Card>
    )
  );
}
