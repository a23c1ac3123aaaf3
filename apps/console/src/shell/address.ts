import { useLocation, useSearchParams } from 'react-router';
import { PAGE_SUFFIX } from '../api/reading.ts';

export const pathTo = (...parts: string[]): string => `/${parts.map(encodeURIComponent).join('/')}`;

/** Where a turn, a call or a flag took place. In a room, its `conversationId` names no conversation. */
export interface Place {
  conversationId?: string | undefined;
  roomId?: string | undefined;
}

/** Gives the address of a room's chat or a conversation's, at one message if that is given. */
export function chatPathOf({ roomId, conversationId = '' }: Place, message?: string | null): string {
  const path = roomId === undefined ? pathTo('conversations', conversationId) : pathTo('rooms', roomId);
  return message ? `${path}?${new URLSearchParams({ message })}` : path;
}

/** Gives the parts of the page's path. The router's own parameters would turn an id that holds `%2F` into another id. */
export function usePathParts(): string[] {
  const parts = useLocation().pathname.split('/').slice(1);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

/** Keeps a search or a filter in the address. A change leads back to the first page of each list. */
export function useFilter(name: string, usual = ''): [value: string, set: (value: string) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string): void {
    const kept = [...params].filter(([other]) => other !== name && !other.endsWith(PAGE_SUFFIX));
    setParams(value === usual ? kept : [...kept, [name, value]], { replace: true });
  }
  return [params.get(name) ?? usual, set];
}

/** Keeps a choice among fixed options in the address, and gives the props of its `Choice`. */
export function useOption<T extends string>(
  name: string,
  options: Record<T, string>,
  usual: NoInfer<T>,
): { options: Record<T, string>; value: T; onChange(value: T): void } {
  const [value, onChange] = useFilter(name, usual);
  return { options, value: Object.hasOwn(options, value) ? (value as T) : usual, onChange };
}
