import type { Search, Speakers } from '@kith/memory';
import type * as store from '@kith/store';

export interface Rememberer {
  persona: store.Snapshot['persona'];
  conversation?: store.ConversationRow;
  user?: store.Snapshot['user'];
}

export const userNameOf = ({ conversation, user }: Rememberer): string | null =>
  conversation?.userName ?? user?.name ?? null;

/** The conversation's own space, unless the persona's `memory` is off. */
export const ownSpaceOf = ({ persona, conversation }: Rememberer): string | null =>
  conversation && persona.memory !== 'off' ? conversation.id : null;

/** What a search may reach: never more than one persona and one of its conversations. */
export function searchOf(who: Rememberer, query: string, now: number): Search {
  const { persona } = who;
  const own = ownSpaceOf(who);
  return {
    query,
    now,
    language: persona,
    spaces: own ? [persona.key, own] : [persona.key],
    conversationId: persona.memory === 'auto' ? own : null,
    names: { user: userNameOf(who), persona: persona.displayName },
  };
}

export const speakersOf = (who: Rememberer): Speakers => ({
  user: userNameOf(who),
  persona: who.persona.displayName,
  locale: who.persona.locale,
});
