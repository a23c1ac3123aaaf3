import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ConfirmButton } from '../ui/buttons.tsx';

export function RetryButton({ turnId: id, userId }: { turnId: string; userId: string }): ReactNode {
  return (
    <ConfirmButton
      label="Retry"
      needs="retryTurn"
      question={`Retry the reply to ${userId}?`}
      act={() => kith().request('post', '/v1/turns/{id}/retry', { id })}
    >
      The model is asked again, and its reply goes to the user.
    </ConfirmButton>
  );
}
