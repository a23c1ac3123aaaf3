import { useMay } from './caller.ts';
import { useRead } from './reading.ts';

const ACTORS: Record<string, string> = { root: 'the first admin key', user: 'the user' };

/** Says who did something, from a key's id or `user`. */
export const actorOf = (by: string, keyName?: string): string =>
  ACTORS[by] ?? (keyName ? `the key “${keyName}”` : `the key ${by}`);

/** Does the same, with the key's name if the signed-in key may list keys. */
export function useActor(by: string | null): string | null {
  const enabled = useMay('listKeys') && by !== null && !(by in ACTORS);
  const keys = useRead('/v1/keys', { query: { limit: 1000 } }, { enabled, refetchInterval: false }).data?.data;
  return by && actorOf(by, keys?.find(({ id }) => id === by)?.name);
}
