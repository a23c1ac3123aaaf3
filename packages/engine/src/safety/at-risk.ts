// Works out who in a room is at risk. A model says only that there is a crisis, so it is asked about one writer at a time.
import { labelsFor, type Screened, screenTask } from '@kith/brain';
import { ModelError } from '@kith/models';
import * as store from '@kith/store';
import { ask } from '../models/ask.ts';
import { OverBudget } from '../models/budget.ts';
import type { Asker } from '../models/call.ts';

/** One user's lines, oldest first. */
export type Lines = store.HistoryLine[];

/** The model is shown this many lines before those that it screens. */
export const CONTEXT_LINES = 6;

/** A reply's model may have noticed any of this many lines, beside those that it answers. */
const NOTICED_LINES = 10;

/** At most this many writers are asked about after one reply. */
const MOST_WRITERS = 20;

/** Groups users' lines by their writers, and leaves the others out. A direct chat's lines make one group. */
export function byWriter(lines: store.HistoryLine[]): Lines[] {
  const groups = new Map<string | null, Lines>();
  for (const line of lines)
    if (line.author === 'user') groups.set(line.userId, [...(groups.get(line.userId) ?? []), line]);
  return [...groups.values()];
}

/** A refusal counts as a yes, since a provider's filter refuses those very texts. */
async function signalsCrisis(asker: Asker, task: typeof screenTask, screened: Screened): Promise<boolean> {
  try {
    return (await ask(asker, task, screened)).value.crisis;
  } catch (error) {
    if (error instanceof ModelError && error.code === 'model_refused') return true;
    throw error;
  }
}

/** Gives those groups whose lines signal a crisis. `chat` has these lines and some before them, oldest first. */
export async function keepAtRisk(
  asker: Asker & { room: store.Room | null },
  groups: Lines[],
  chat: store.HistoryLine[],
  task = screenTask,
): Promise<Lines[]> {
  const labels = asker.room ? labelsFor(asker.room.cast, chat) : undefined;
  const answers = await Promise.all(
    groups.map((fresh) => {
      const earlier = chat.filter(({ seq }) => seq < (fresh[0]?.seq ?? 0)).slice(-CONTEXT_LINES);
      return signalsCrisis(asker, task, { earlier, fresh, labels });
    }),
  );
  return groups.filter((_, at) => answers[at]);
}

/** The lines that a reply's `crisis` flag is about. `isGuess` says that the model did not single their writers out. */
export interface Suspects {
  groups: Lines[];
  isGuess: boolean;
}

/**
 * Finds whom the model that wrote a reply in a room meant by its `crisis` flag. If that could be several people, the
 * same model is asked about each. Where it cannot tell, everyone whom the reply answers is taken to be at risk, unless
 * someone else's recent helpline explains the flag.
 */
export async function whoseCrisis(
  asker: Asker & { room: store.Room },
  { history, pending }: { history: store.HistoryLine[]; pending: store.HistoryLine[] },
): Promise<Suspects> {
  const { engine, room, persona } = asker;
  const inOrder = (lines: store.HistoryLine[]): store.HistoryLine[] => lines.toSorted((a, b) => a.seq - b.seq);
  const recent = history.slice(-NOTICED_LINES);
  const sinceOwn = recent.slice(recent.findLastIndex(({ personaId }) => personaId === persona.id) + 1);
  const chat = inOrder([...recent, ...pending]);
  const writerIds = [...new Set(chat.flatMap(({ userId }) => userId ?? []))];
  const flagged = await store.flaggedSince(engine.db, room.key, writerIds, chat[0]?.seq ?? 0);

  const open = byWriter(inOrder([...sinceOwn, ...pending]))
    .filter(
      ([first]) => first?.userId && !flagged.some((had) => had.userId === first.userId && had.flaggedSeq >= first.seq),
    )
    .slice(-MOST_WRITERS);
  const answered = open.filter((lines) => lines.some((line) => pending.includes(line)));
  const isExplained = flagged.some(({ userId }) => !open.some(([first]) => first?.userId === userId));
  if (!isExplained && open.length === 1 && answered.length === 1) return { groups: answered, isGuess: false };

  try {
    const groups = await keepAtRisk(asker, open, chat, { ...screenTask, purpose: 'conversation' });
    if (groups.length > 0 || isExplained) return { groups, isGuess: false };
  } catch (error) {
    if (!(error instanceof ModelError || error instanceof OverBudget)) throw error;
  }
  return { groups: answered, isGuess: true };
}
