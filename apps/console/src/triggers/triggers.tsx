import type { ShownTrigger } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, usePages } from '../api/reading.ts';
import { PersonaName } from '../persona/names.tsx';
import { chatPathOf, pathTo } from '../shell/address.ts';
import { PlannedTurns } from '../turns/planned-turns.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { ActionButton, ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Empty } from '../ui/states.tsx';
import { joined } from '../ui/wording.ts';
import { NewTrigger, type Target, TriggerEditor } from './trigger-form.tsx';
import { deedOf, nextOf, outcomeOf, scheduleOf } from './wording.ts';

const PATH = '/v1/triggers/{id}';

function TargetLink({ trigger: { roomId, conversationId, personaId } }: { trigger: ShownTrigger }): ReactNode {
  if (roomId !== null) return <Link to={chatPathOf({ roomId })}>The room {roomId}</Link>;
  const id = personaId ?? '';
  return (
    <Link to={conversationId ? chatPathOf({ conversationId }) : pathTo('personas', id, 'triggers')}>
      {conversationId ? 'One' : 'Every'} conversation of <PersonaName id={id} />
    </Link>
  );
}

function TriggerRow({ trigger }: { trigger: ShownTrigger }): ReactNode {
  const { id, paused, consent, last } = trigger;
  const note = (
    <>
      <TargetLink trigger={trigger} /> · {joined(scheduleOf(trigger), consent && `Asked for by the ${consent.by}`)}
      <br />
      {joined(nextOf(trigger), last ? outcomeOf(last) : 'Has not fired yet')}
    </>
  );
  return (
    <Row title={deedOf(trigger)} note={note}>
      {last?.turnId && <WhyButton label="Details" turnId={last.turnId} />}
      <ActionButton
        label={paused ? 'Resume' : 'Pause'}
        needs="changeTrigger"
        act={() => kith().request('patch', PATH, { id, body: { paused: !paused } })}
      />
      {!trigger.callId && (
        <DialogButton label="Edit" needs="changeTrigger" title="Edit this trigger">
          {(close) => <TriggerEditor trigger={trigger} onDone={close} />}
        </DialogButton>
      )}
      <ConfirmButton
        label="Delete"
        needs="deleteTrigger"
        className="risky"
        question="Delete this trigger?"
        act={() => kith().request('delete', PATH, { id })}
      >
        It will not fire again: {deedOf(trigger)}
      </ConfirmButton>
    </Row>
  );
}

/** Lists the triggers on a target, or all of them. A conversation or a room also shows its planned turns. */
export function Triggers({ target }: { target: Target }): ReactNode {
  const triggers = usePages(
    ['triggers', target],
    (page) => reader().request('get', '/v1/triggers', { query: { ...page, ...target } }),
    CLOSELY,
  );
  const add = (
    <DialogButton label="New trigger" needs="createTrigger" className="primary" title="New trigger">
      {(close) => <NewTrigger target={target} onDone={close} />}
    </DialogButton>
  );
  const empty = <Empty title="No triggers">A trigger has a persona act on a schedule, once, or after a silence.</Empty>;
  return (
    <>
      <Card title={target.conversationId ? 'Triggers of this conversation' : 'Triggers'} action={add}>
        <Paged from={triggers} keyOf={byId} empty={empty}>
          {(trigger) => <TriggerRow trigger={trigger} />}
        </Paged>
      </Card>
      {(target.conversationId ?? target.roomId) && <PlannedTurns place={target} />}
    </>
  );
}
