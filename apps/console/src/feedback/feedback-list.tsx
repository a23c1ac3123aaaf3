import type { Feedback } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { chatPathOf, useOption } from '../shell/address.ts';
import { ActionButton, ConfirmButton } from '../ui/buttons.tsx';
import { Choice } from '../ui/fields.tsx';
import { saveFile } from '../ui/files.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty } from '../ui/states.tsx';
import { joined, moment } from '../ui/wording.ts';

const RATINGS = { '': 'All', up: 'Rated up', down: 'Rated down' };

function FeedbackRow({ feedback }: { feedback: Feedback }): ReactNode {
  const { messageId, conversationId, userId, variant, text, rating, note, better, at } = feedback;
  const title = (
    <>
      <Badge tone={rating === 'up' ? 'good' : 'bad'}>{RATINGS[rating]}</Badge> <bdi>{note}</bdi>
      <blockquote dir="auto">{text}</blockquote>
      {better && <p dir="auto">Better: {better}</p>}
    </>
  );
  return (
    <Row title={title} note={joined(moment(at), userId, variant && `Variant ${variant}`)}>
      <Link className="button" to={chatPathOf({ conversationId }, messageId)}>
        Open message
      </Link>
      <ConfirmButton
        label="Remove"
        needs="deleteFeedback"
        className="risky"
        question="Remove this feedback?"
        act={() => kith().request('delete', '/v1/messages/{id}/feedback', { id: messageId })}
      >
        The rating and its note go. The message stays.
      </ConfirmButton>
    </Row>
  );
}

export function FeedbackList({ personaId }: { personaId: string }): ReactNode {
  const rating = useOption('rating', RATINGS, '');
  const feedback = usePages(['feedback', personaId, rating.value], (page) =>
    reader().request('get', '/v1/feedback', { query: { ...page, personaId, rating: rating.value || undefined } }),
  );
  async function download(): Promise<void> {
    saveFile(
      `${personaId}-pairs.jsonl`,
      await kith().download('/v1/feedback', { query: { personaId, format: 'jsonl' } }),
    );
  }
  return (
    <Card title="Feedback" action={<ActionButton label="Download pairs" needs="listTurns" act={download} />}>
      <Choice label="Show" {...rating} />
      <Paged from={feedback} keyOf={byId} empty={<Empty title="No feedback">Rate a reply in the chat.</Empty>}>
        {(item) => <FeedbackRow feedback={item} />}
      </Paged>
    </Card>
  );
}
