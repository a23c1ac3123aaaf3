import { type Caller, invalidRequest } from '@kith/contracts';

/** Gives the user who acts in a room: a token's own, or the one whom a key names. */
export function userInRoom({ visibility }: Caller, named: string | undefined): string {
  const userId = visibility.userId ?? named;
  if (userId === undefined) throw invalidRequest([{ path: 'userId', message: 'Must be given in a room' }]);
  return userId;
}
