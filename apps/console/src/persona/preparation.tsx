import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { kith } from '../api/gateway.ts';
import { Button, ConfirmButton } from '../ui/buttons.tsx';
import { Notice } from '../ui/states.tsx';

/** Whether this tab had the persona prepared, and has not dismissed the outcome yet. */
export function usePreparationWatch(id: string): [isWatched: boolean, set: (isWatched: boolean) => void] {
  const [isWatched = false, set] = useSessionStorageState<boolean>(`kith.preparing ${id}`);
  return [isWatched, set];
}

/** Says how the writing of a persona's biography is going. */
export function PreparationNotice({ persona: { id, displayName, status, failure } }: { persona: Persona }): ReactNode {
  const [isWatched, setWatched] = usePreparationWatch(id);
  if (status === 'preparing') return <Notice>The biography is being written.</Notice>;
  if (status === 'ready') {
    const dismiss = <Button label="Dismiss" onPress={() => setWatched(false)} />;
    return (
      isWatched && (
        <Notice tone="good" action={dismiss}>
          The biography is written.
        </Notice>
      )
    );
  }

  async function prepare(): Promise<void> {
    await kith().request('post', '/v1/personas/{id}/prepare', { id });
    setWatched(true);
  }
  const again = (
    <ConfirmButton
      label="Prepare again"
      needs="preparePersona"
      question={`Prepare ${displayName} again?`}
      act={prepare}
    >
      The model writes the biography and its facts from the seed. Conversations and facts that you added stay.
    </ConfirmButton>
  );
  return (
    <Notice tone="bad" action={again}>
      Preparing failed, so it answers from its seed alone. {failure}
    </Notice>
  );
}
