import { type Block, DAY, type Instant } from '@kith/contracts';
import { HORIZON_DAYS, type Life, type Override, utcDate } from '@kith/core';
import { scheduleCalendar } from './calendar-events.ts';
import { camel } from './database/camel.ts';
import type { Sql } from './database/database.ts';

/** Gives the SQL for the columns of a `Life`. The query must have the persona as `p`, and `lifeWindow` as $1 to $3. */
export function lifeColumns(conversationId: string): string {
  return `p.timezone, p.routine,
    (select coalesce(json_object_agg(date, blocks), '{}') from plans
     where persona_key = p.key and date between $1 and $2 and blocks is not null) as plans,
    ${scheduleCalendar('p.key', '$3::bigint', `$3::bigint + ${(HORIZON_DAYS + 3) * DAY}`)} as calendar,
    (select coalesce(json_agg(o), '[]') from (
       select * from overrides where persona_key = p.key and conversation_id is null
       union all select * from overrides where conversation_id = ${conversationId}) o
     where ends_at is null or ends_at > $3::bigint) as overrides`;
}

export function lifeWindow(at: Instant): unknown[] {
  return [utcDate(at - 3 * DAY), utcDate(at + (HORIZON_DAYS + 1) * DAY), at - DAY];
}

export interface LifeColumns extends Pick<Life, 'timezone' | 'routine'> {
  plans: Record<string, Block[]>;
  overrides: object[];
  calendar?: Life['calendar'] | null;
}

export function toLife({ timezone, routine, plans, overrides, calendar }: LifeColumns): Life {
  return {
    timezone,
    routine,
    plans,
    overrides: overrides.map((row) => camel<Override>(row)),
    ...(calendar && { calendar }),
  };
}

/** A persona, or a persona as one of its users finds it. */
export interface Subject {
  personaKey: string;
  conversationId: string | null;
}

export async function loadLife(sql: Sql, subject: Subject, at: Instant): Promise<Life | undefined> {
  const [row] = await sql.query<LifeColumns>(`select ${lifeColumns('$5')} from personas p where p.key = $4`, [
    ...lifeWindow(at),
    subject.personaKey,
    subject.conversationId,
  ]);
  return row && toLife(row);
}
