import type { Conversation, Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { argumentsLine } from '../actions/arguments.ts';
import { Decide } from '../actions/decide.tsx';
import { type Fleet, kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { PauseOrResume } from '../persona/conversation-row.tsx';
import { type Place, pathTo } from '../shell/address.ts';
import { ActionButton } from '../ui/buttons.tsx';
import { Notice } from '../ui/states.tsx';
import { isAsleep, moment } from '../ui/wording.ts';

const AWAKE_MS = 3_600_000;

export function OfflineModelNotice({ fleet, persona }: { fleet: Fleet; persona: Persona }): ReactNode {
  const [model] = [persona.models.conversation ?? fleet.models.conversation].flat();
  if (model !== 'offline') return null;
  return (
    <details className="offline-model">
      <summary>
        The offline model answers by simple rules. <span>Set a real model</span>
      </summary>
      <p>
        Run this in Kith's folder, then start Kith again. It finds Ollama, LM Studio, llama.cpp or a provider's key, and
        tries the model. Outside a checkout, the command is <code>kith setup</code>.
      </p>
      <pre>npm run kith -- setup</pre>
    </details>
  );
}

interface UnavailableProps {
  conversation: Conversation;
  persona: Persona;
  isFleetPaused: boolean;
}

/** Says why the persona is not answering now, and offers a way to change that. */
export function UnavailableNotice({ conversation, persona, isFleetPaused }: UnavailableProps): ReactNode {
  const { id, paused, availability } = conversation;
  const name = <bdi>{persona.displayName}</bdi>;
  const pausedNotice = (what: ReactNode, action: ReactNode): ReactNode => (
    <Notice tone="warn" action={action}>
      {what} is paused. Messages are kept, and answered when it resumes.
    </Notice>
  );
  if (persona.paused) return pausedNotice(name, <Link to={pathTo('personas', persona.id)}>Open profile</Link>);
  if (paused) return pausedNotice('This conversation', <PauseOrResume conversation={conversation} />);
  if (isFleetPaused) return pausedNotice('The fleet', <Link to="/operations">Open operations</Link>);

  const { mode, reason, until } = availability;
  if (mode === 'online') return null;
  const busy = mode === 'do_not_disturb';
  const state = isAsleep(availability) ? 'asleep' : `${busy ? 'busy' : 'offline'}${reason ? ` (${reason})` : ''}`;

  function wake(): unknown {
    const body = { mode: 'online', until: new Date(Date.now() + AWAKE_MS).toISOString() } as const;
    return kith().request('post', '/v1/conversations/{id}/availability/overrides', { id, body });
  }
  const button = (
    <ActionButton
      label={busy ? 'Interrupt' : 'Wake up'}
      needs="addConversationOverride"
      className="primary"
      act={wake}
    />
  );
  return (
    <Notice action={button}>
      <strong>
        {name} is {state} until {until ? `${moment(until)} your time` : 'further notice'}.
      </strong>{' '}
      {busy ? 'Replies are late and brief.' : 'Messages wait until then.'} You can bring them online for an hour, in
      this chat only.
    </Notice>
  );
}

export function LostNotice(): ReactNode {
  return <Notice tone="warn">Reconnecting. Whatever is said meanwhile will appear here.</Notice>;
}

export function WaitingCalls({ of }: { of: Place }): ReactNode {
  return useRead('/v1/action-calls', { query: { ...of, status: 'waiting' } }).data?.data.map((call) => (
    <Notice key={call.id} tone="warn" action={<Decide call={call} />}>
      <strong>{call.name}</strong> waits for the {call.approval}. <bdi>{argumentsLine(call.arguments)}</bdi>
    </Notice>
  ));
}
