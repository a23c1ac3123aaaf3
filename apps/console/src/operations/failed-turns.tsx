import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { WhyPanel } from '../chat/why-panel.tsx';
import { href } from '../shell/route.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Paged } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';

const REFRESH_MS = 10_000;

export function FailedTurns(): ReactNode {
  const [explained, setExplained] = useState<string>();
  const turns = usePages(
    'failed',
    (page) => kith().request('get', '/v1/turns', { query: { ...page, state: 'failed' } }),
    REFRESH_MS,
  );
  const retry = (id: string): Promise<void> =>
    kith().request('post', '/v1/turns/{id}/retry', { id }).then(turns.reload);
  return (
    <Card title="Failed turns">
      <Paged from={turns} empty={<Empty title="No failed turns">A reply that cannot be written shows up here.</Empty>}>
        {({ id, conversationId, personaId, userId, code, detail, endedAt, createdAt }) => (
          <Row
            key={id}
            title={
              <>
                <a className="name" href={href('conversations', conversationId)}>
                  {personaId} with {userId}
                </a>{' '}
                <Badge tone="bad">{code}</Badge>
              </>
            }
            note={`${moment(endedAt ?? createdAt)} · ${detail ?? ''}`}
          >
            <button type="button" onClick={() => setExplained(id)}>
              Trace
            </button>
            <ActionButton label="Retry" act={() => retry(id)} />
          </Row>
        )}
      </Paged>
      {explained && <WhyPanel turnId={explained} onClose={() => setExplained(undefined)} />}
    </Card>
  );
}
