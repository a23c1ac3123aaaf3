import { escapeControls, LIMITS } from '@kith/contracts';
import { z } from 'zod';
import { fail, readData } from '../chats.ts';

export const USAGE = 'npm run bench:rooms -- FILE.json [--only addressing,accept]';

const Name = z.string().trim().min(1).max(LIMITS.id);

const Line = z.object({
  from: Name,
  text: z.string().max(LIMITS.text),
  /** The personas that a user's line is for. A persona's own line has no label. */
  for: z.array(Name).optional(),
});

const Chat = z
  .object({ personas: z.array(Name).min(1).max(LIMITS.roomPersonas), lines: z.array(Line).min(1) })
  .superRefine(({ personas, lines }, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    if (new Set(personas).size < personas.length) refuse(['personas'], 'Must not name one twice');
    for (const [at, line] of lines.entries()) {
      if (!line.for && !personas.includes(line.from)) refuse(['lines', at, 'for'], "A user's line must have this list");
      if (line.for?.some((name) => !personas.includes(name))) refuse(['lines', at, 'for'], 'Must name only `personas`');
    }
  });
export type Chat = z.output<typeof Chat>;

/** Reads a list of group chats, in which each user's line is labelled with the personas that it is for. */
export function readGroupChats(path: string | undefined): Chat[] {
  const text = readData(path, USAGE);
  try {
    return z.array(Chat).min(1).parse(JSON.parse(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const why = issue
      ? `${z.core.toDotPath(issue.path) || 'The top level'}: ${issue.message}`
      : (error as Error).message;
    return fail(escapeControls(`${path} is not a JSON list of {personas, lines: [{from, text, for}]}. ${why}`));
  }
}
