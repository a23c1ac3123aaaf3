import { ActionName, ActionSettings, Beat, filledText, Id, KithError, LIMITS, parseRequest } from '@kith/contracts';
import { parseDocument } from '@kith/core';
import { z } from 'zod';
import { fromFile } from '../files.ts';
import { Line } from './script.ts';

const DEEDS = ['start', 'say', 'set', 'approve', 'deny'] as const;

const Move = z
  .strictObject({
    wait: Beat.shape.wait,
    start: z.literal(true).optional(),
    say: filledText(LIMITS.text).optional(),
    userId: Id.default('you'),
    set: Beat.shape.set,
    approve: Id.optional(),
    deny: Id.optional(),
  })
  .refine(
    (move) => DEEDS.filter((deed) => move[deed] !== undefined).length <= 1,
    `Must have only one of ${DEEDS.join(', ')}`,
  );
export type Move = z.output<typeof Move>;

/** An action as the script plays it: its settings, and what its URL would answer. */
const PlayedAction = ActionSettings.pick({ description: true, parameters: true, approval: true, expirySeconds: true })
  .extend({
    status: z.number().int().min(200).max(599).optional(),
    result: z.unknown().optional(),
    results: z.array(z.unknown()).min(1).optional(),
  })
  .refine(({ result, results }) => result === undefined || !results, 'Give result or results');

const StoryScript = z
  .strictObject(
    {
      time: Line.shape.time.default('12:00'),
      actions: z.record(ActionName, PlayedAction).default({}),
      moves: z.array(Move).default([]),
    },
    {
      error: ({ code }) => (code === 'invalid_type' ? "A story's script must have `moves:` or `actions:`" : undefined),
    },
  )
  .refine(({ moves }) => moves.filter(({ start }) => start).length <= 1, 'Only one move may start the story');
export type StoryScript = z.output<typeof StoryScript>;

export function loadStoryScript(path: string | undefined): StoryScript {
  if (path === undefined) return StoryScript.parse({});
  const refuse = (why: string): KithError => new KithError('invalid_request', `Cannot read the script: ${why}.`);
  return fromFile(path, (bytes) => parseRequest(StoryScript, parseDocument(bytes, refuse)));
}
