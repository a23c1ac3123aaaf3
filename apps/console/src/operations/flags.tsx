import type { AnyFlag, Flag } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useActor } from '../api/actors.ts';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, usePages } from '../api/reading.ts';
import { Partners } from '../persona/names.tsx';
import { chatPathOf, useOption } from '../shell/address.ts';
import { ActionButton } from '../ui/buttons.tsx';
import { Choice } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty } from '../ui/states.tsx';
import { joined, moment } from '../ui/wording.ts';

const CATEGORIES: Record<Flag['data']['category'], string> = {
  self_harm: 'Self-harm',
  draft_held: 'A reply was held back',
  unscreened: 'Not checked',
  policy: 'Against your policy',
  loop: 'A loop',
};

const SOURCES: Record<Flag['data']['source'], string> = {
  phrase: 'Found by a phrase',
  reply: 'Found by the model that replies',
  safety_model: 'From the safety model',
  limit: 'A limit was reached',
};

const HANDLED = { false: 'Open', true: 'Handled' };

function FlagRow({ flag }: { flag: AnyFlag }): ReactNode {
  const { id, timestamp, data, excerpt, handled, handledBy } = flag;
  const handler = useActor(handledBy);
  const title = (
    <>
      <Badge tone={data.category === 'self_harm' ? 'bad' : 'warn'}>{CATEGORIES[data.category]}</Badge>{' '}
      <Partners of={data} />
      {excerpt && <blockquote dir="auto">{excerpt}</blockquote>}
    </>
  );
  return (
    <Row
      title={title}
      note={joined(moment(timestamp), SOURCES[data.source], data.detail, handler && `Handled by ${handler}`)}
    >
      <Link className="button" to={chatPathOf(data, data.messageId)}>
        {data.messageId ? 'Open message' : 'roomId' in data ? 'Open room' : 'Open conversation'}
      </Link>
      <ActionButton
        label={handled ? 'Reopen' : 'Mark handled'}
        needs="changeFlag"
        act={() => kith().request('patch', '/v1/safety/flags/{id}', { id, body: { handled: !handled } })}
      />
    </Row>
  );
}

export function Flags(): ReactNode {
  const handled = useOption('handled', HANDLED, 'false');
  const flags = usePages(
    ['flags', handled.value],
    (page) => reader().request('get', '/v1/safety/flags', { query: { ...page, handled: handled.value } }),
    CLOSELY,
  );
  const empty = (
    <Empty title={`No ${HANDLED[handled.value].toLowerCase()} flags`}>
      Signs of self-harm, held replies and loops show up here.
    </Empty>
  );
  return (
    <Card title="Safety flags">
      <Choice label="Show" {...handled} />
      <Paged from={flags} keyOf={byId} empty={empty}>
        {(flag) => (flag.type === 'safety.flagged' || flag.type === 'room.safety.flagged') && <FlagRow flag={flag} />}
      </Paged>
    </Card>
  );
}
