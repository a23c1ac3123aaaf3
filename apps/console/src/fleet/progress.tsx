import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { CLOSELY, useRead } from '../api/reading.ts';
import { PreparationNotice } from '../persona/preparation.tsx';
import { pathTo } from '../shell/address.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded, Notice } from '../ui/states.tsx';

export interface Created {
  id: string;
  warnings: string[];
}

const STEP = { preparing: 'working', ready: 'done', failed: 'failed' } as const;
const ENDING = { preparing: 'Not ready yet', ready: 'Ready', failed: 'Not prepared' };

function Steps({ persona: { displayName, status } }: { persona: Persona }): ReactNode {
  return (
    <ol className="steps" aria-live="polite">
      <li className="done">
        <strong>{displayName} is created</strong>
        <small>It takes messages already.</small>
      </li>
      <li className={STEP[status]}>
        <strong>Writing a biography, memories and a usual week</strong>
        {status === 'preparing' && <small>This goes on if you close the window.</small>}
      </li>
      <li className={status === 'ready' ? 'done' : 'ahead'}>
        <strong>{ENDING[status]}</strong>
      </li>
    </ol>
  );
}

/** Follows a new persona until it is prepared. */
export function Progress({ created: { id, warnings }, onClose }: { created: Created; onClose(): void }): ReactNode {
  return (
    <Dialog title="New persona" onClose={onClose}>
      <Loaded from={useRead('/v1/personas/{id}', { id }, CLOSELY)}>
        {(persona) => (
          <>
            <Steps persona={persona} />
            {persona.status === 'failed' && <PreparationNotice persona={persona} />}
          </>
        )}
      </Loaded>
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
      <div className="line">
        <Link className="button primary" to={pathTo('chat', id)} onClick={onClose}>
          Start chatting
        </Link>
        <Link className="button" to={pathTo('personas', id)} onClick={onClose}>
          Open profile
        </Link>
      </div>
    </Dialog>
  );
}
