import type { Index } from '../migration.ts';

export const sleepOutcomes: Index = {
  name: 'room_sleep_outcomes',
  indexOn: `events ((coalesce(conversation_id, persona_key)), (-ordinal))
    where type || '' in ('room.memory.consolidated', 'room.memory.failed')`,
};
