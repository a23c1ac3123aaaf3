// What the tools that send something and then wait for replies have in common.
import { KithApiError } from '@kith/client';
import { z } from 'zod';

export const waiting = {
  clientId: z.string().optional().describe('Made for you, if left out.'),
  // Many clients give a tool one minute.
  waitSeconds: z.number().min(0).max(600).default(50),
};

/** Gives the handler of a failed send, which says how to repeat a request whose answer was lost. */
export const namingClientId =
  (clientId: string) =>
  (error: unknown): never => {
    if (error instanceof KithApiError && error.status === 0)
      error.message += ` The message may have arrived, so send it again with the clientId ${JSON.stringify(clientId)}.`;
    throw error;
  };

/** Reports a failed wait as `pending`. The request is stored by then, and an error would invite a resend. */
export function asPending(error: unknown): object {
  if (!(error instanceof KithApiError)) throw error;
  return { state: 'pending', messages: [], interruption: error.message };
}
