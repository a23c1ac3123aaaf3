import type { Conversation, Persona, TurnSummary } from '@kith/contracts';
import type { ReactNode } from 'react';
import { type Fleet, kith } from '../api/gateway.ts';
import { href } from '../shell/route.ts';
import { ActionButton } from '../ui/action-button.tsx';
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
  fleet: Fleet | undefined;
  onChange(): Promise<void>;
}

/** Says why the persona is not answering now, and offers a way to change that. */
export function UnavailableNotice({
  conversation: { id, paused, availability },
  persona,
  fleet,
  onChange,
}: UnavailableProps): ReactNode {
  const name = <bdi>{persona.displayName}</bdi>;
  const pausedNotice = (what: ReactNode, action: ReactNode): ReactNode => (
    <Notice tone="warn" action={action}>
      {what} is paused. Messages are kept, and answered when it resumes.
    </Notice>
  );
  const resume = (): Promise<void> =>
    kith()
      .request('patch', '/v1/conversations/{id}', { id, body: { paused: false } })
      .then(onChange);
  if (fleet?.paused) return pausedNotice('The fleet', <a href={href('operations')}>Operations</a>);
  if (persona.paused) return pausedNotice(name, <a href={href('personas', persona.id)}>Open profile</a>);
  if (paused) return pausedNotice('This conversation', <ActionButton label="Resume" act={resume} />);

  const { mode, reason, until } = availability;
  if (mode === 'online') return null;
  const busy = mode === 'do_not_disturb';
  const state = isAsleep(availability) ? 'asleep' : `${busy ? 'busy' : 'offline'}${reason ? ` (${reason})` : ''}`;

  async function wake(): Promise<void> {
    const body = { mode: 'online', until: new Date(Date.now() + AWAKE_MS).toISOString() } as const;
    await kith().request('put', '/v1/conversations/{id}/availability', { id, body });
    await onChange();
  }
  return (
    <Notice action={<ActionButton className="primary" label={busy ? 'Interrupt' : 'Wake up'} act={wake} />}>
      <strong>
        {name} is {state} until {until ? moment(until) : 'further notice'}.
      </strong>{' '}
      {busy ? 'Replies are late and brief.' : 'Messages wait until then.'} You can bring them online for an hour, in
      this chat only.
    </Notice>
  );
}

const DEFERRALS: Record<string, string> = {
  model_unavailable: 'The model is not answering. Kith keeps trying.',
  budget: 'The budget for today is spent. The reply waits for it.',
};

interface TurnProps {
  turn: TurnSummary | undefined;
  deferral: string | null | undefined;
  onWhy(turnId: string): void;
  onChange(): Promise<void>;
}

/** Says why the latest turn has brought no reply. */
export function TurnNotice({ turn, deferral, onWhy, onChange }: TurnProps): ReactNode {
  if (!turn) return null;
  const { id } = turn;
  if (turn.state === 'failed') {
    const retry = (): Promise<void> => kith().request('post', '/v1/turns/{id}/retry', { id }).then(onChange);
    return (
      <Notice tone="bad" action={<ActionButton label="Retry" act={retry} />}>
        The reply failed. {turn.detail ?? turn.code}
      </Notice>
    );
  }
  const said = turn.outcome === 'silent' ? 'The last turn ended without a reply.' : DEFERRALS[deferral ?? ''];
  const why = (
    <button type="button" onClick={() => onWhy(id)}>
      Why?
    </button>
  );
  return said && <Notice action={why}>{said}</Notice>;
}
