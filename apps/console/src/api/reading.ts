import type { Answer, PathOf, Request } from '@kith/client/types';
import type { Page } from '@kith/contracts';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'react-router';
import { useMay } from './caller.ts';
import { type Fleet, reader } from './gateway.ts';

const untilRead = ({ state }: { state: { error: Error | null } }): number | false => (state.error ? 5000 : false);

interface Refresh {
  enabled?: boolean;
  refetchInterval?: number | false | typeof untilRead;
  staleTime?: 'static';
  gcTime?: number;
}

/** The options of something that is read once for as long as it is on screen. */
export const ONCE = { staleTime: 'static', refetchInterval: untilRead, gcTime: 0 } as const;

/** The options of something that an operator watches change. */
export const CLOSELY = { refetchInterval: 2000 } as const;

export function useRead<P extends PathOf<'get'>>(
  path: P,
  request: Request<'get', P>,
  refresh?: Refresh,
): UseQueryResult<Answer<'get', P>> {
  return useQuery({
    queryKey: [path, request],
    queryFn: ({ signal }) => reader().request('get', path, { ...request, signal }),
    ...refresh,
  });
}

/** Reads how the fleet stands, if the signed-in key may. */
export const useFleet = (): Fleet | undefined => useRead('/v1/fleet', {}, { enabled: useMay('getFleet') }).data;

export interface PageRequest {
  limit: number;
  cursor: string | undefined;
}

export interface Pages<T> {
  page: UseQueryResult<Page<T>>;
  /** Differs for each list, filter and page. */
  subject: string;
  number: number;
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
}

const PAGE_SIZE = 24;

/** The address parameter that holds the cursors of a list's pages ends in this. */
export const PAGE_SUFFIX = '-page';

/**
 * Reads one page of a list at a time. `key` is the list's name, followed by whatever `read` depends on. The way to the
 * page is kept in the address, so it survives Back and a reload.
 */
export function usePages<T>(
  key: [name: string, ...filters: unknown[]],
  read: (page: PageRequest) => Promise<Page<T>>,
  refresh?: Refresh,
): Pages<T> {
  const [params, setParams] = useSearchParams();
  const name = key[0] + PAGE_SUFFIX;
  const cursors = params.getAll(name);
  const queryKey = [...key, cursors.at(-1)];
  const page = useQuery({ queryKey, queryFn: () => read({ limit: PAGE_SIZE, cursor: cursors.at(-1) }), ...refresh });
  const after = page.data?.nextCursor;

  function turnTo(trail: string[]): void {
    const others = [...params].filter(([other]) => other !== name);
    setParams([...others, ...trail.map((cursor): [string, string] => [name, cursor])]);
  }
  return {
    page,
    subject: JSON.stringify(queryKey),
    number: cursors.length + 1,
    previous: cursors.length > 0 ? () => turnTo(cursors.slice(0, -1)) : undefined,
    next: after ? () => turnTo([...cursors, after]) : undefined,
  };
}
