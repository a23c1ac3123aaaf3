import type { LeftOut } from '@kith/brain';
import type { Note } from '../conversation/trace.ts';
import type { Asker } from '../models/call.ts';

/**
 * Makes the trace's note on what a prompt had no room for. A lost pinned fact is logged too, since it is promised a
 * place.
 */
export function noteLeftOut({ engine, persona, conversation }: Asker, leftOut: Partial<LeftOut>): Note {
  if (leftOut.pinnedFacts)
    engine.log.warn(
      { personaId: persona.id, conversationId: conversation?.id, pinnedFacts: leftOut.pinnedFacts },
      'Some pinned facts do not fit in the prompt. Pin fewer, or raise KITH_PROMPT_TOKENS',
    );
  return { name: 'turn.prompt.trimmed', data: { ...leftOut } };
}
