import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ConfirmButton } from '../ui/buttons.tsx';

export function RetryButton({ turnId: id, userId }: { turnId: string; userId?: string | undefined }): ReactNode {
  return (
    <ConfirmButton
      label="Retry"
      needs="retryTurn"
      question={userId ? `Retry the reply to ${userId}?` : 'Retry this reply?'}
      act={() => kith().request('post', '/v1/turns/{id}/retry', { id })}
    >
      The model is asked again, and its reply goes to the {userId ? 'user' : 'room'}.
    </ConfirmButton>
  );
}
