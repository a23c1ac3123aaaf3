import type { Instant } from '@kith/contracts';

/** Says where a passage is from. */
export interface PassageSource {
  /** The collection's id. */
  collection: string;
  document: string;
  heading: string | null;
  page: number | null;
}

/** A fact, a past message or a document's passage that recall chose for a turn. */
export interface Recalled {
  id: string;
  kind: 'fact' | 'message' | 'passage';
  source?: PassageSource;
  /** Whom a fact is about, or who wrote a message. */
  about: 'persona' | 'user';
  text: string;
  at: Instant;
  score: number;
  stage: 'pinned' | 'lore' | 'mandatory' | 'contextual';
  /** The key that fired an entry of lore. */
  key?: string;
  /** The fact is from the persona's own space, and not from this conversation's. */
  own?: boolean;
  past?: boolean;
  /** Who wrote a room's message, or whom a room's fact is about. */
  speaker?: { userId: string | null; personaId: string | null; name: string | null };
  /** The name of the room in which the user wrote a line that is recalled in their direct chat. */
  room?: string;
}
