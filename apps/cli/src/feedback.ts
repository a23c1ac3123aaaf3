import { type Feedback, HOUR } from '@kith/contracts';
import { all, type Session } from './session.ts';
import { table } from './table.ts';
import { printable } from './terminal.ts';

interface FeedbackOptions {
  persona?: string;
  variant?: string;
  rating?: Feedback['rating'];
  pairs?: boolean;
}

const CELL_LENGTH = 60;

function cell(text: string | null): string | null {
  const characters = [...(text ?? '')];
  return characters.length > CELL_LENGTH ? `${characters.slice(0, CELL_LENGTH).join('')}…` : text;
}

/** Lists feedback, or prints its preference pairs. Those are printed only once all have arrived. */
export async function feedback({ kith, print }: Session, options: FeedbackOptions): Promise<void> {
  const query = { personaId: options.persona, variant: options.variant, rating: options.rating };
  if (options.pairs) {
    const file = await kith.download('/v1/feedback', { query: { ...query, format: 'jsonl' }, timeoutMs: HOUR });
    for await (const text of file.stream().pipeThrough(new TextDecoderStream())) process.stdout.write(printable(text));
    return;
  }
  const given = await all(kith.list('/v1/feedback', { query }));
  const rows = given.map(({ at, personaId, userId, rating, text, note }) => ({
    at,
    persona: personaId,
    user: userId,
    rating,
    message: cell(text),
    note: cell(note),
  }));
  print(given, table(rows, 'There is no feedback.'));
}
