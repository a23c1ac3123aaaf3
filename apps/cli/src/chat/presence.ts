import type { Availability, Persona } from '@kith/contracts';

export function presenceLine({ displayName, timezone }: Persona, { mode, reason, until }: Availability): string {
  const state =
    mode === 'online' ? 'online' : mode === 'offline' ? (reason === 'sleep' ? 'asleep' : 'offline') : 'busy';
  const doing = reason && state !== 'asleep' ? ` (${reason})` : '';
  if (mode === 'online') return `${displayName} is online${doing}.`;
  const clock = new Intl.DateTimeFormat('en-GB', {
    timeZone: timezone,
    weekday: 'short',
    hour: '2-digit',
    minute: '2-digit',
  });
  const end = until ? `until ${clock.format(new Date(until))} (${timezone})` : 'until further notice';
  return `${displayName} is ${state}${doing} ${end}. Type /wake to wake ${displayName} now.`;
}
