import type { StoryRunSummary } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { reader } from '../api/gateway.ts';
import { CLOSELY, ONCE, usePages, useRead } from '../api/reading.ts';
import { ConversationLink } from '../persona/names.tsx';
import { pathTo, useOption } from '../shell/address.ts';
import { Choice } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty } from '../ui/states.tsx';
import { joined, moment, spelled } from '../ui/wording.ts';
import { TONES } from './wording.ts';

const STATUSES = { all: 'All', running: 'Running', completed: 'Completed', failed: 'Failed', cancelled: 'Cancelled' };

export function RunPlace({ run: { roomId, conversationId } }: { run: StoryRunSummary }): ReactNode {
  const chat = useRead('/v1/conversations/{id}', { id: conversationId ?? '' }, { ...ONCE, enabled: roomId === null });
  if (roomId !== null) return <ConversationLink of={{ roomId }} />;
  return chat.data && <ConversationLink of={{ ...chat.data, conversationId: chat.data.id }} />;
}

export const timesOf = ({ version, createdAt, endedAt }: StoryRunSummary): string =>
  joined(`Version ${version}`, `Started ${moment(createdAt)}`, endedAt && `Ended ${moment(endedAt)}`);

function RunRow({ run }: { run: StoryRunSummary }): ReactNode {
  const title = (
    <>
      <Link className="name" to={pathTo('stories', run.storyId, run.id)}>
        Run of {run.storyId}
      </Link>{' '}
      <Badge tone={TONES[run.status]}>{spelled(run.status)}</Badge> <RunPlace run={run} />
    </>
  );
  return <Row title={title} note={joined(timesOf(run), run.status === 'failed' && run.failure?.detail)} />;
}

/** Lists the runs of one story, or of all. */
export function Runs({ storyId }: { storyId?: string }): ReactNode {
  const filter = useOption('status', STATUSES, 'all');
  const status = filter.value === 'all' ? undefined : filter.value;
  const runs = usePages(
    ['runs', storyId, status],
    (page) =>
      storyId === undefined
        ? reader().request('get', '/v1/story-runs', { query: { ...page, status } })
        : reader().request('get', '/v1/stories/{id}/runs', { id: storyId, query: { ...page, status } }),
    CLOSELY,
  );
  return (
    <Card title="Runs" action={<Choice label="Status" {...filter} />}>
      <Paged from={runs} keyOf={byId} empty={<Empty title="No runs">Start a story in a chat or a room.</Empty>}>
        {(run) => <RunRow run={run} />}
      </Paged>
    </Card>
  );
}
