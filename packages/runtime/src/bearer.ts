import { type Caller, KithError } from '@kith/contracts';

export const bearerOf = (header: string | undefined): string | undefined => /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];

/**
 * Throws unless the caller may read metrics. They cover the whole fleet, so a key that is bound to personas may not.
 */
export function checkMayScrape({ role, visibility }: Pick<Caller, 'role' | 'visibility'>): void {
  if ((role === 'admin' || role === 'read') && !visibility.personaIds) return;
  throw new KithError('forbidden', 'Metrics need an admin or read key that is not bound to personas.');
}
