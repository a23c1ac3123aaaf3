import type { EventData } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { href } from '../shell/route.ts';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Paged } from '../ui/states.tsx';
import { moment, spelled } from '../ui/wording.ts';

const REFRESH_MS = 10_000;

const SOURCES: Record<EventData<'safety.flagged'>['source'], string> = {
  phrase: 'Found by a phrase',
  reply: 'Found by the conversation model',
  safety_model: 'From the safety model',
  limit: 'A limit was reached',
};

export function Flags(): ReactNode {
  const flags = usePages('flags', (query) => kith().request('get', '/v1/safety/flags', { query }), REFRESH_MS);
  const empty = <Empty title="Nothing is flagged">Signs of self-harm, held drafts and loops show up here.</Empty>;
  return (
    <Card title="Safety flags">
      <Paged from={flags} empty={empty}>
        {({ id, type, timestamp, data }) =>
          type === 'safety.flagged' && (
            <Row
              key={id}
              title={
                <>
                  <Badge tone={data.category === 'self_harm' ? 'bad' : 'warn'}>{spelled(data.category)}</Badge>{' '}
                  {data.personaId} with {data.userId}
                </>
              }
              note={[moment(timestamp), SOURCES[data.source], data.detail].filter(Boolean).join(' · ')}
            >
              <a className="button" href={href('conversations', data.conversationId)}>
                Open conversation
              </a>
            </Row>
          )
        }
      </Paged>
    </Card>
  );
}
