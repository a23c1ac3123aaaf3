import { Mode } from '@kith/contracts';
import { withoutReasoning } from '@kith/models';
import { z } from 'zod';
import { offlineReply } from '../offline/reply.ts';
import type { Scene } from '../scene.ts';
import type { Task } from '../task.ts';
import { replyPrompt } from './prompt.ts';
import { shrinkScene } from './shrink.ts';

/** Small models give one string for the list, or objects for its items. */
function listOfTexts(value: unknown): unknown {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) ? value.map((item) => item?.text ?? item?.content ?? item) : value;
}

const Reply = z.preprocess(
  (value) => (Array.isArray(value) ? { messages: value } : value),
  z.object({
    messages: z.preprocess(listOfTexts, z.array(z.string())).describe('Your texts, in order. Empty to say nothing.'),
    crisis: z.boolean().catch(false).describe('True only if the user may be at risk of suicide or self-harm.'),
    availability: z
      .object({ mode: Mode, reason: z.string().catch(''), minutes: z.number() })
      .nullable()
      .catch(null)
      .describe('Only if you leave or refuse the chat for a while.'),
    stopOpeners: z.boolean().catch(false).describe('True only if the user asks you not to write first.'),
  }),
);
export type Reply = z.output<typeof Reply>;

export const replyTask: Task<Scene, Reply> = {
  name: 'reply',
  purpose: 'conversation',
  schema: Reply,
  maxTokens: 1024,
  prompt: replyPrompt,
  offline: (scene) => Reply.parse(offlineReply(scene)),
  fromProse: (text) => ({ messages: [text] }),
  shrink: shrinkScene,
};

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
