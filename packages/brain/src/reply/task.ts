import { Mode } from '@kith/contracts';
import { withoutReasoning } from '@kith/models';
import { z } from 'zod';
import { offlineAction } from '../offline/actions.ts';
import { offlineReply } from '../offline/reply.ts';
import type { Scene } from '../scene.ts';
import type { Task } from '../task.ts';
import { actionRules } from './actions.ts';
import { replyPrompt } from './prompt.ts';
import { shrinkScene } from './shrink.ts';

/** Small models give one string for the list, or objects for its items. */
function listOfTexts(value: unknown): unknown {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) ? value.map((item) => item?.text ?? item?.content ?? item) : value;
}

const FIELDS = {
  messages: z.preprocess(listOfTexts, z.array(z.string())).describe('Your texts, in order. Empty to say nothing.'),
  crisis: z.boolean().catch(false).describe('True only if the user may be at risk of suicide or self-harm.'),
  availability: z
    .object({ mode: Mode, reason: z.string().catch(''), minutes: z.number() })
    .nullable()
    .catch(null)
    .describe('Only if you leave or refuse the chat for a while.'),
  stopOpeners: z.boolean().catch(false).describe('True only if the user asks you not to write first.'),
};

/** Arguments are a string, since strict schemas allow no free object. Models that give the object itself are understood. */
const Wish = z.object({
  name: z.string(),
  arguments: z
    .preprocess((value) => (typeof value === 'string' ? value : JSON.stringify(value ?? {})), z.string())
    .describe('A JSON object, written as a string.'),
});
export type Wish = z.output<typeof Wish>;

/** Small models give the list alone, leave it out beside an action, or say "no action" in words of their own. */
function asReply(value: unknown): unknown {
  if (Array.isArray(value)) return { messages: value };
  const { action, messages } = Object(value);
  if (action === undefined) return value;
  const name = typeof action === 'string' ? action : action?.name;
  if (!name || /^(none|null)$/i.test(name)) return { ...Object(value), action: null };
  return { ...Object(value), messages: messages ?? [] };
}

const Plain = z.preprocess(asReply, z.object(FIELDS));
const Acting = z.preprocess(
  asReply,
  z.object({ action: Wish.nullable().default(null).describe('Only to use one of your actions now.'), ...FIELDS }),
);
export type Reply = z.output<typeof Plain> & { action?: Wish | null };

function taskOf(schema: z.ZodType<Reply>): Task<Scene, Reply> {
  return {
    name: 'reply',
    purpose: 'conversation',
    schema,
    maxTokens: 1024,
    prompt: replyPrompt,
    offline: (scene) => schema.parse({ ...offlineReply(scene), action: offlineAction(scene) }),
    fromProse: (text) => ({ messages: [text] }),
    onTopOfBudget: actionRules,
    shrink: shrinkScene,
  };
}

export const replyTask = taskOf(Plain);
/** For a scene with actions on offer. */
export const actingReplyTask = taskOf(Acting);

const STAMP = String.raw`[[(](?:[A-Za-z]{3,9},? )?(?:\d{4}-\d\d-\d\d[ T])?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?[\])]`;

/** The texts of a reply, without reasoning and without the time and name that models copy from chat logs. */
export function spokenTexts({ messages }: Pick<Reply, 'messages'>, displayName: string): string[] {
  const names = [displayName, displayName.split(/\s+/)[0] || displayName, 'assistant'].map((name) =>
    name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
  );
  const speaker = String.raw`(?:\*\*)?(?:${names.join('|')})(?:\*\*)?[:：](?!//)(?:\*\*)?`;
  const label = new RegExp(
    String.raw`^[ \t]*(?:${STAMP} *(?:${speaker}|\p{L}+[:：](?!//))|(?=\[)${STAMP}|${speaker} *(?:${STAMP})?) *`,
    'iu',
  );
  return messages
    .map((message) => withoutReasoning(message).split(/(```[\s\S]*?```)/))
    .map((parts) =>
      parts.map((part, index) =>
        index % 2
          ? part
          : part
              .split('\n')
              .map((line) => line.replace(label, ''))
              .join('\n'),
      ),
    )
    .map((parts) => parts.join('').trim())
    .filter(Boolean);
}
