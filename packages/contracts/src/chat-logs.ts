import { z } from 'zod';
import { cleanText } from './encoding.ts';
import { filledText, TimeZone } from './fields.ts';
import { LIMITS } from './limits.ts';

export const ChatLogQuery = z.strictObject({
  timezone: TimeZone.optional().describe(
    "For dates that name no time zone. The user's, or else the persona's, if left out.",
  ),
  character: filledText(LIMITS.id).optional().describe("The speaker of a group chat whose messages are the persona's."),
  hidden: z
    .stringbool()
    .default(false)
    .describe("Also import the messages that were hidden from SillyTavern's prompts."),
});
export type ChatLogQuery = z.output<typeof ChatLogQuery>;

export const ChatLogImport = z.object({
  imported: z.number().int(),
  skipped: z.number().int().describe('The messages that an earlier import brought.'),
  warnings: z.array(z.string()).describe('What was left out or changed.'),
});
export type ChatLogImport = z.output<typeof ChatLogImport>;

const name = z
  .string()
  .transform((given) => cleanText(given.slice(0, LIMITS.id)).trim())
  .catch('');
const date = z
  .union([z.string(), z.number()])
  .transform((given) => String(given).slice(0, 100).trim())
  .catch('');
const flag = z.union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)]);

/** The first line of a SillyTavern chat log. */
export const ChatLogHeader = z.object({ user_name: name, character_name: name, create_date: date });
export type ChatLogHeader = z.output<typeof ChatLogHeader>;

/** A message of a SillyTavern chat log. */
export const ChatLogLine = z.object({
  name,
  is_user: flag,
  is_system: flag.catch(false),
  send_date: date,
  // `mes` is the swipe that was chosen. Chub's exports wrap it in an object.
  mes: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]).nullable(),
  extra: z.record(z.string(), z.unknown()).catch({}),
});
export type ChatLogLine = z.output<typeof ChatLogLine>;
