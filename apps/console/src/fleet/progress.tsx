import type { ReactNode } from 'react';
import { type Imported, kith } from '../api/gateway.ts';
import { useEvents } from '../api/use-events.ts';
import { useLoad } from '../api/use-load.ts';
import { href } from '../shell/route.ts';
import { Notice } from '../ui/states.tsx';

const STEP = { preparing: 'working', ready: 'done', failed: 'failed' } as const;

/** Follows a new persona until it is prepared. */
export function Progress({ created }: { created: Imported }): ReactNode {
  const { id, warnings } = created;
  const persona = useLoad(id, () => kith().request('get', '/v1/personas/{id}', { id }));
  useEvents(
    { personaId: id },
    { onStart: persona.reload, onEvent: ({ type }) => type.startsWith('persona.') && persona.reload() },
  );
  const { displayName, status, failure } = persona.data ?? created;
  return (
    <>
      <ol className="steps" aria-live="polite">
        <li className="done">
          <strong>{displayName} is created</strong>
          <small>It takes messages already.</small>
        </li>
        <li className={STEP[status]}>
          <strong>Writing a biography, memories and a usual week</strong>
          <small>{status === 'preparing' ? 'This goes on if you close the window.' : failure}</small>
        </li>
        <li className={status === 'ready' ? 'done' : 'ahead'}>
          <strong>
            {{ preparing: 'Not ready yet', ready: 'Ready', failed: 'It answers from its seed alone' }[status]}
          </strong>
        </li>
      </ol>
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
      {persona.error && <Notice tone="bad">{persona.error}</Notice>}
      <div className="line">
        <a className="button primary" href={href('chat', id)}>
          Start chatting
        </a>
        <a className="button" href={href('personas', id)}>
          Open profile
        </a>
      </div>
    </>
  );
}
