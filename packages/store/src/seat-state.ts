// The persona's side of a snapshot, which is the same in a direct chat and in a room.
import type { Life, Turn } from '@kith/core';
import { type LifeColumns, lifeColumns, toLife } from './lives.ts';
import { PERSONA_PARTICIPANT, type PersonaParticipant } from './participants.ts';
import { PERSONA_SUMMARY, type PersonaSummary } from './personas.ts';
import { IS_TURN_STEP } from './steps.ts';
import { fromStoredTurn } from './turn-progress.ts';
import { TURN } from './turns.ts';
import { type ChatPersona, personaIn, type VariantChoices, type VariantSettings } from './variants.ts';

export interface SeatState {
  personaParticipant: PersonaParticipant;
  /** The persona counts as paused while the fleet is. */
  persona: ChatPersona;
  variants: VariantChoices;
  life: Life;
  /** The open turn. */
  turn: Turn | null;
  /** The revision of the open turn's step. */
  revision: number | null;
}

export interface SeatColumns extends LifeColumns, Pick<SeatState, 'personaParticipant' | 'turn' | 'revision'> {
  persona: PersonaSummary;
  variantSettings: Record<string, VariantSettings>;
}

/** Needs the seat's row as `c`, `SEAT_JOINS`, and `lifeWindow` as $1 to $3. */
export const SEAT_COLUMNS = `${PERSONA_PARTICIPANT.as('personaParticipant', 'pp')},
    ${PERSONA_SUMMARY.as('persona', 'p')}, p.paused or (select paused from fleet) as "persona.paused", p.variant_settings,
    ${TURN.as('turn', 't')}, ${lifeColumns('c.id')},
    (select revision from steps where subject = c.id and ${IS_TURN_STEP}) as revision`;

// Each `lateral … limit 1` forces a look-up by key. As a plain join, it could be planned as a scan of a whole index.
export const SEAT_JOINS = `cross join lateral (select * from persona_participants where conversation_id = c.id limit 1) pp
    cross join lateral (select * from personas where key = pp.persona_key limit 1) p
    left join lateral (select * from turns where conversation_id = c.id and is_open limit 1) t on true`;

export function toSeatState(row: SeatColumns, tier: string | null): SeatState {
  const { personaParticipant, persona, turn, revision } = row;
  const variants = { own: persona, named: new Map(Object.entries(row.variantSettings)) };
  const stored = personaParticipant.variant;
  const variant = stored !== null && variants.named.has(stored) ? stored : null;
  return {
    personaParticipant: { ...personaParticipant, variant },
    persona: personaIn({ variant, tier }, persona, variants),
    variants,
    life: toLife(row),
    turn: turn && fromStoredTurn(turn),
    revision,
  };
}
