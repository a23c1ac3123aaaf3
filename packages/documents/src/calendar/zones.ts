import { DAY, type Instant, MINUTE, SECOND } from '@kith/contracts';
import { instantAt, utcDate } from '@kith/core';
import ICAL from 'ical.js';
import { findIana } from 'windows-iana';

/** A time on a wall clock, written as if it were in UTC. */
export type Wall = number;

/** Gives the instant of a wall time. */
export type Zone = (wall: Wall) => Instant;

export const UTC: Zone = (wall) => wall;

export const floatingTime = (wall: Wall): ICAL.Time =>
  ICAL.Time.fromDateTimeString(new Date(wall).toISOString().slice(0, 19));

function ianaZone(name: string | undefined): Zone | undefined {
  if (!name) return undefined;
  try {
    instantAt('2000-01-01', 0, name);
  } catch {
    return undefined;
  }
  return (wall) => instantAt(utcDate(wall), Math.floor((((wall % DAY) + DAY) % DAY) / MINUTE), name);
}

function describedZones(texts: string[]): Map<string, Zone> {
  const zones = new Map<string, Zone>();
  for (const text of texts) {
    try {
      const component = ICAL.Component.fromString(text);
      const zone = new ICAL.Timezone(component);
      // Outlook escapes the commas of a zone's name here, and not where an event names it.
      if (component.getAllSubcomponents().length > 0)
        zones.set(zone.tzid.replaceAll('\\', ''), (wall) => wall - zone.utcOffset(floatingTime(wall)) * SECOND);
    } catch {
      // The entries that need this zone are counted as left out.
    }
  }
  return zones;
}

/**
 * Makes a function that finds a zone by its name. A name such as Europe/Berlin goes by the IANA rules, which a feed often
 * gives only in part. Any other goes by the feed's own VTIMEZONE, or else as Windows means it.
 */
export function zoneFinder(vtimezones: string[]): (name: string | null) => Zone | undefined {
  const described = describedZones(vtimezones);
  const found = new Map<string, Zone | undefined>([['tzone://Microsoft/Utc', UTC]]);
  function find(name: string): Zone | undefined {
    const [iana, own] = [ianaZone(name), described.get(name)];
    return (name.includes('/') ? (iana ?? own) : (own ?? iana)) ?? ianaZone(findIana(name, '001')[0]);
  }
  return (name) => {
    if (name === null) return undefined;
    if (!found.has(name)) found.set(name, find(name));
    return found.get(name);
  };
}
