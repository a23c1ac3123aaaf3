import type { LeftOut } from '@kith/brain';
import type { Note } from '../conversation/trace.ts';
import type { Asker } from '../models/call.ts';

/** The trace's note on what a prompt had no room for. A pinned fact is promised a place, so its loss is logged too. */
export function noteLeftOut({ engine, persona, conversation }: Asker, leftOut: Partial<LeftOut>): Note {
  if (leftOut.pinnedFacts)
    engine.log.warn(
      { personaId: persona.id, conversationId: conversation?.id, pinnedFacts: leftOut.pinnedFacts },
      'Some pinned facts do not fit in the prompt. Pin fewer, or raise KITH_PROMPT_TOKENS',
    );
  return { name: 'turn.prompt.trimmed', data: { ...leftOut } };
}
