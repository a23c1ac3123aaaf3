import type { Journal } from './journal.ts';

export type Condition = 'well' | 'failing' | 'hanging' | 'refusing';

/** A server that the run plays, and how many requests have met it in a bad condition. */
export interface Played {
  condition: Condition;
  suffered: number;
}

/** What the users, the model, the receiver and the faults of a run share. */
export class Stage {
  readonly model: Played = { condition: 'well', suffered: 0 };
  readonly receiver: Played = { condition: 'well', suffered: 0 };
  /** The tags of direct messages, and the ids of uploads, that the receiver has yet to see settled or perceived. */
  readonly awaited = new Set<string>();
  /** What went wrong outside the checker's rules, such as an answer of 500. */
  readonly complaints: string[] = [];
  accepted = 0;
  /** Users write on until this is set, so that each kind of fault meets traffic however slow the machine is. */
  hasEveryFaultStruck = false;

  constructor(readonly journal: Journal) {}
}

/** Gives the condition that a request meets, and counts the request if that is a bad one. */
export function meet(played: Played): Condition {
  if (played.condition !== 'well') played.suffered += 1;
  return played.condition;
}
