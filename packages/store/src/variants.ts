import type { Variant, VariantResult, Variants } from '@kith/contracts';
import { utcDate } from '@kith/core';
import type { Sql } from './database/database.ts';
import type { PersonaSummary } from './personas.ts';

/** What every transition needs of a variant. It is stored apart from the prompts, so that reading it unpacks no long text. */
export type VariantSettings = Omit<Variant, 'prompt'>;

export const variantSettingsOf = (variants: Variants): Record<string, VariantSettings> =>
  Object.fromEntries(Object.entries(variants).map(([name, { prompt: _, ...settings }]) => [name, settings]));

/** A persona's variants by name, and its own settings that they lie over. */
export interface VariantChoices {
  own: Pick<PersonaSummary, 'models' | 'sampling'>;
  named: Map<string, VariantSettings>;
}

/** A persona as a conversation has it: with the models and sampling of that conversation's variant. */
export interface ChatPersona extends PersonaSummary {
  /** The conversation's variant and its user's tier, by which calls are routed and counted. A persona alone has none. */
  groups?: { variant: string | null; tier: string | null };
}

export function personaIn(
  groups: NonNullable<ChatPersona['groups']>,
  persona: PersonaSummary,
  { own, named }: VariantChoices,
): ChatPersona {
  const { models, sampling } = (groups.variant !== null && named.get(groups.variant)) || {};
  return { ...persona, groups, models: { ...own.models, ...models }, sampling: { ...own.sampling, ...sampling } };
}

/**
 * Sums what a persona's conversations had under each variant's name, and under none. Usage outlives a persona, so only
 * the days of this one count.
 */
export function variantFigures(
  sql: Sql,
  { key, id, createdAt }: PersonaSummary,
): Promise<Omit<VariantResult, 'weight'>[]> {
  const usage = 'variant, day, persona_id, purpose, calls, input_tokens + output_tokens as tokens, cost';
  return sql.query(
    `select variant as name, sum(conversations)::bigint as conversations, sum(replies)::bigint as replies, sum(up)::bigint as up,
       sum(down)::bigint as down, sum(tokens)::bigint as tokens, sum(cost)::float8 as cost
     from (
       select variant, 1 as conversations, 0 as replies, 0 as up, 0 as down, 0 as tokens, 0 as cost
         from conversations c join persona_participants on conversation_id = c.id where c.persona_key = $1
       union all select variant, 0, 0, (rating = 'up')::int, (rating = 'down')::int, 0, 0 from feedback where persona_key = $1
       union all select nullif(variant, ''), 0, case when purpose = 'conversation' then calls else 0 end, 0, 0, tokens, cost
         from (select ${usage} from usage_days union all select ${usage} from usage_log) used
         where persona_id = $2 and day >= $3 and purpose not in ('initialization', 'schedule')
           and (purpose <> 'image' or variant <> '')) parts
     group by variant order by variant collate "C"`,
    [key, id, utcDate(createdAt)],
  );
}
