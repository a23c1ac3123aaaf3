import type { Instant } from '@kith/contracts';
import type { Recalled } from '@kith/core';
import { type CallRow, shownCallsQuery } from './action-calls.ts';
import type { ActionOffer } from './actions.ts';
import { type KnownCalendar, knownCalendar } from './calendar-events.ts';
import { camel } from './database/camel.ts';
import type { Sql } from './database/database.ts';
import { mergeableRead } from './database/mergeable.ts';
import { PROMPT_PROFILE, type Profile } from './personas.ts';
import { transcriptIn } from './seats.ts';

/** The long texts that a draft needs: its persona's profile and actions, the calls made, and what the open turn recalled. */
export interface DraftNotes {
  /** Its `prompt` has the sections of the conversation's variant. */
  profile: Profile;
  recalled: Recalled[];
  actions: ActionOffer[];
  calls: CallRow[];
  /** Imported history can make this earlier than the conversation itself. */
  firstMessageAt: Instant | null;
  /** The `seq` of the chat's newest reaction. */
  reactedSeq?: number | null;
  usersCalendar?: KnownCalendar | null;
}

const offersQuery = (personaKey: string): string =>
  `select id, name, description, parameters, approval, expiry_seconds from actions where persona_key = ${personaKey} order by name`;

export const offersOf = (sql: Sql, personaKey: string): Promise<ActionOffer[]> =>
  sql.query(offersQuery('$1'), [personaKey]);

const VARIANT_PROMPT = `select variants -> (select variant from persona_participants where conversation_id = $1 limit 1) -> 'prompt'
  from personas where key = f.persona_key`;

const DRAFT_NOTES = mergeableRead(`select ${PROMPT_PROFILE.as('profile', 'f')},
    f.prompt || coalesce((${VARIANT_PROMPT}), '{}') as "profile.prompt",
    coalesce((select recalled from turns where conversation_id = $1 and is_open), '[]') as recalled,
    (select min(at) from messages where conversation_id = ${transcriptIn('$1')} collate "C") as first_message_at,
    (select max(seq) from reactions where conversation_id = ${transcriptIn('$1')} collate "C") as reacted_seq,
    ${knownCalendar('$1', '$2::bigint')} as users_calendar,
    (select json_agg(a) from (${offersQuery('f.persona_key')}) a) as actions,
    (select json_agg(c) from (${shownCallsQuery('$1', '$2::bigint')}) c) as calls
  from profiles f where persona_key = (select persona_key from conversations where id = $1)`);

export async function loadDraftNotes(sql: Sql, seatId: string, now: Instant): Promise<DraftNotes | undefined> {
  type Row = Omit<DraftNotes, 'actions' | 'calls'> & Record<'actions' | 'calls', object[] | null>;
  const [row] = await sql.query<Row>(DRAFT_NOTES, [seatId, now]);
  return (
    row && { ...row, actions: row.actions?.map(camel<ActionOffer>) ?? [], calls: row.calls?.map(camel<CallRow>) ?? [] }
  );
}
