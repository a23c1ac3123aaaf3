import { Mode } from '@kith/contracts';
import { MAX_BUBBLES } from '@kith/core';
import { looksLikeJson } from '@kith/models';
import { z } from 'zod';
import { listOf } from '../lists.ts';
import { amount, flag, oneOf } from '../loose.ts';
import { offlineAction } from '../offline/actions.ts';
import { offlineMedia } from '../offline/media.ts';
import { offlineReaction } from '../offline/reaction.ts';
import { offlineReply } from '../offline/reply.ts';
import { quoted } from '../quoting.ts';
import type { Scene } from '../scene.ts';
import type { Task } from '../task.ts';
import { actionRules } from './actions.ts';
import { textsIn } from './clean/json.ts';
import { hasToolCall } from './clean/markup.ts';
import { cleanTexts, SILENCE } from './clean/pipeline.ts';
import { type ExtraAnswers, extraFieldsOf } from './extras.ts';
import { replyPrompt } from './prompt.ts';
import { speakersIn } from './room.ts';
import { leftOutOf, shrinkScene } from './shrink.ts';
import { stateField, stateRules } from './state.ts';

/**
 * The schema forbids an empty list or text, since a small model that may write one does so even when asked a question.
 */
const Texts = listOf(z.string().meta({ minLength: 1 }), { minItems: 1, maxItems: MAX_BUBBLES });

const FIELDS = {
  // The name matters: under "messages", SmolLM2-1.7B starts an empty list four times in ten, and here once in twenty.
  reply: z
    .preprocess((value) => textsIn(value) ?? value, Texts)
    .describe(`Your texts, in order. To say nothing, give only ${SILENCE}.`),
  crisis: flag.describe('True only if the user may be at risk of suicide or self-harm.'),
  availability: z
    .object({ mode: oneOf(Mode), reason: z.string().catch(''), minutes: amount })
    .nullable()
    .catch(null)
    .describe('Only if you leave or refuse the chat for a while.'),
  stopOpeners: flag.describe('True only if the user asks you not to write first.'),
};

/** Arguments are a string, since strict schemas allow no free object. Models that give the object itself are understood. */
const RequestedAction = z.object({
  name: z.string(),
  arguments: z
    .preprocess((value) => (typeof value === 'string' ? value : JSON.stringify(value ?? {})), z.string())
    .describe('A JSON object, written as a string.'),
});
export type RequestedAction = z.output<typeof RequestedAction>;

/**
 * Normalizes the shapes that small models answer in. They give only the list or one line of the chat, call the list
 * "messages", leave it out beside an action, or say "no action" in their own words.
 */
function asReply(value: unknown): unknown {
  if (Array.isArray(value)) return { reply: value };
  const { action, messages, reply = messages, from, role, ...flags } = Object(value);
  if (reply === undefined && (from ?? role)) return { ...flags, reply: [value] };
  const name = typeof action === 'string' ? action : action?.name;
  if (typeof name !== 'string' || /^(none|null|)$/i.test(name))
    return { ...flags, reply: reply ?? (flags.reaction ? [] : undefined) };
  return { ...flags, action, reply: reply ?? [] };
}

const Plain = z.object(FIELDS);
const Acting = z.object({
  action: RequestedAction.nullable().default(null).describe('Only to use one of your actions now.'),
  ...FIELDS,
});
/** `state` is as the model wrote it. `stateChangesIn` reads it. */
export type Reply = z.output<typeof Plain> & { action?: RequestedAction | null; state?: unknown } & ExtraAnswers;

/**
 * Cleans the texts of an answer. Texts beside an action are never sent, so they are dropped and cannot fail the answer.
 */
function clean(answer: Reply, scene: Scene): Reply {
  const { persona, user, actions } = scene;
  const context = {
    personaName: persona.displayName,
    userName: user.name,
    canAct: actions.length > 0,
    keepsMarkup: persona.prose === 'roleplay',
    room: speakersIn(scene),
  };
  return { ...answer, reply: answer.action ? [] : cleanTexts(answer.reply, context) };
}

/** Returns the section on actions as it stands in the prompt, with the blank line that follows it. */
function actionSection(scene: Scene): string {
  const rules = actionRules(scene);
  return rules ? `${rules}\n\n` : '';
}

/** Returns what a prompt has on the state. Like the actions, it cannot be cut, and must not push the chat out. */
const stateSection = (scene: Scene): string => (scene.state ? stateRules(scene) + quoted(scene.state.current) : '');

function taskOf(fields: z.ZodType<Reply>, maxTokens = 1024): Task<Scene, Reply> {
  const schema = z.preprocess(asReply, fields);
  return {
    name: 'reply',
    purpose: 'conversation',
    schema,
    maxTokens,
    prompt: replyPrompt,
    offline: (scene) =>
      schema.parse({
        ...offlineReply(scene),
        ...offlineReaction(scene),
        ...offlineMedia(scene),
        action: offlineAction(scene),
      }),
    fromProse: (text) => (looksLikeJson(text) && !hasToolCall(text) ? undefined : { reply: [text] }),
    clean,
    onTopOfBudget: (scene) => actionSection(scene) + stateSection(scene),
    shrink: shrinkScene,
    leftOut: leftOutOf,
    historyShown: ({ history }) => history.length,
  };
}

export const replyTask = taskOf(Plain);
/** This task replaces `replyTask` when the scene offers actions. */
export const actingReplyTask = taskOf(Acting);

/** An answer that changes a state has room for its values too. */
const TOKENS_WITH_STATE = 2048;

/** Tasks with further fields are kept, since each one's schema is converted for providers only once. */
const kept = new Map<string, Task<Scene, Reply>>();
const MOST_KEPT = 500;

/** Returns the task for a scene. Its answer has a field for an action, the state or an extra only if the scene has them. */
export function replyTaskFor(scene: Scene): Task<Scene, Reply> {
  const { actions, state } = scene;
  const acts = actions.length > 0;
  const extras = extraFieldsOf(scene);
  if (!state && extras.length === 0) return acts ? actingReplyTask : replyTask;
  const key = JSON.stringify([acts, extras.map(({ name }) => name), state?.schema]);
  const known = kept.get(key);
  if (known) return known;
  const fields = z.object({
    ...(acts ? Acting : Plain).shape,
    ...Object.fromEntries(extras.map(({ name, schema }) => [name, schema])),
    ...(state && { state: stateField(state.schema) }),
  });
  const task = taskOf(fields as z.ZodType<Reply>, state && TOKENS_WITH_STATE);
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, task);
  return task;
}
