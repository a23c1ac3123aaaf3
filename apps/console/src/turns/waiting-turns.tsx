import type { TurnSummary } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { reader } from '../api/gateway.ts';
import { CLOSELY, usePages } from '../api/reading.ts';
import { ConversationLink } from '../persona/names.tsx';
import { chatPathOf, pathTo, useOption } from '../shell/address.ts';
import { Choice } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Empty } from '../ui/states.tsx';
import { joined, moment } from '../ui/wording.ts';
import { CancelTurnButton } from './planned-turns.tsx';
import { WhyButton } from './why-panel.tsx';
import { WAITS } from './wording.ts';

function WaitingRow({ turn }: { turn: TurnSummary }): ReactNode {
  const { id, personaId, waiting, expectedAt } = turn;
  const note = joined(waiting && `Since ${moment(waiting.since)}`, expectedAt && `Expected at ${moment(expectedAt)}`);
  return (
    <Row title={<ConversationLink of={turn} />} note={note}>
      {waiting?.reason === 'budget' ? (
        <Link className="button" to={pathTo('personas', personaId, 'settings')}>
          Persona's settings
        </Link>
      ) : (
        <Link className="button" to={chatPathOf(turn)}>
          Open chat
        </Link>
      )}
      <CancelTurnButton turn={turn} />
      <WhyButton label="Details" turnId={id} />
    </Row>
  );
}

export function WaitingTurns(): ReactNode {
  const reason = useOption('reason', WAITS, 'paused');
  const turns = usePages(
    ['waiting-turns', reason.value],
    (page) => reader().request('get', '/v1/turns', { query: { ...page, waiting: reason.value } }),
    CLOSELY,
  );
  return (
    <Card title="Who is waiting">
      <Choice label="Why" {...reason} />
      <Paged from={turns} keyOf={byId} empty={<Empty title="Nobody is waiting for this reason" />}>
        {(turn) => <WaitingRow turn={turn} />}
      </Paged>
    </Card>
  );
}
