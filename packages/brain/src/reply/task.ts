import { Mode } from '@kith/contracts';
import { MAX_BUBBLES } from '@kith/core';
import { looksLikeJson } from '@kith/models';
import { z } from 'zod';
import { listOf } from '../lists.ts';
import { offlineAction } from '../offline/actions.ts';
import { offlineReply } from '../offline/reply.ts';
import type { Scene } from '../scene.ts';
import type { Task } from '../task.ts';
import { actionRules } from './actions.ts';
import { textsIn } from './clean/json.ts';
import { hasToolCall } from './clean/markup.ts';
import { cleanTexts, SILENCE } from './clean/pipeline.ts';
import { replyPrompt } from './prompt.ts';
import { shrinkScene } from './shrink.ts';

/** Under a grammar, a small model slips into an empty list or an empty text almost half the time, so it is offered neither. */
const Text = z.string().meta({ minLength: 1 });

const FIELDS = {
  // Small models give one string for the list, or objects for its items.
  messages: z
    .preprocess((value) => textsIn(value) ?? value, listOf(Text, { minItems: 1, maxItems: MAX_BUBBLES }))
    .describe(`Your texts, in order. To say nothing, give only ${SILENCE}.`),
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

/** Small models give the list or one line of the chat alone, leave the list out beside an action, or say "no action" in words of their own. */
function asReply(value: unknown): unknown {
  if (Array.isArray(value)) return { messages: value };
  const { action, messages, from, role } = Object(value);
  if (messages === undefined && (from ?? role)) return { messages: [value] };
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

/** What stands beside an action is never sent, so it cannot spoil the answer. */
function clean(reply: Reply, { persona, user, actions }: Scene): Reply {
  const setting = { personaName: persona.displayName, userName: user.name, canAct: actions.length > 0 };
  return { ...reply, messages: reply.action ? [] : cleanTexts(reply.messages, setting) };
}

function taskOf(schema: z.ZodType<Reply>): Task<Scene, Reply> {
  return {
    name: 'reply',
    purpose: 'conversation',
    schema,
    maxTokens: 1024,
    prompt: replyPrompt,
    offline: (scene) => schema.parse({ ...offlineReply(scene), action: offlineAction(scene) }),
    fromProse: (text) => (looksLikeJson(text) && !hasToolCall(text) ? undefined : { messages: [text] }),
    clean,
    onTopOfBudget: actionRules,
    shrink: shrinkScene,
  };
}

export const replyTask = taskOf(Plain);
/** For a scene with actions on offer. */
export const actingReplyTask = taskOf(Acting);
