import { z } from 'zod';
import { ActionName, CallOutcome } from './actions.ts';
import { filledText, Id, Metadata, MetadataInput, pageQuery, Timestamp } from './fields.ts';
import { LIMITS } from './limits.ts';
import { StoryCondition } from './story-conditions.ts';
import { DAY, HOUR, MINUTE, SECOND } from './time.ts';
import { Consenter } from './triggers.ts';

const BeatId = z
  .string()
  .max(LIMITS.phrase)
  .regex(/^[^\s.]+$/, 'Must be one word without dots, such as open-door')
  .refine((id) => !/\p{C}/u.test(id), 'Must not hold an invisible character');

const BeatIds = z.union([BeatId, z.array(BeatId).min(1).max(LIMITS.storyChoices)], {
  error: `Must be a beat's id, or a list of 1 to ${LIMITS.storyChoices}`,
});

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** Gives the length of a story's duration, which is a number of seconds or a text such as `1h 30m`. */
export function millisecondsIn(duration: string | number): number {
  if (typeof duration === 'number') return Math.round(duration * SECOND);
  const parts = [...duration.matchAll(/([\d.]+) ?([smhd])/g)];
  return Math.round(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0), 0));
}

const DURATION = 'Must be a duration, such as 30s, 5m, 1h 30m or 2d, or a number of seconds';

const Duration = z
  .union(
    [z.string().regex(/^(\d{1,9}(\.\d{1,3})? ?[smhd] ?){1,4}$/, { error: DURATION, abort: true }), z.number().min(0)],
    DURATION,
  )
  .refine(
    (given) => millisecondsIn(given) <= LIMITS.storyWaitDays * DAY,
    `Too long: the limit is ${LIMITS.storyWaitDays} days`,
  );

export const Beat = z
  .strictObject({
    after: BeatIds.describe('It begins once all of these are done, and is skipped if one is skipped.'),
    afterAny: BeatIds.describe('It begins once one of these is done, and is skipped if all are skipped.'),
    otherwise: BeatIds.describe('It begins if these were passed over by their own `when` or `timeout`.'),
    wait: Duration.describe('How long it then waits.'),
    until: StoryCondition,
    timeout: Duration.describe('The beat is skipped if `until` has not held within this time.'),
    when: StoryCondition,
    personaId: Id.describe("Who speaks or acts. It is the chat's persona, or a room's first, unless given."),
    text: filledText(LIMITS.hint).describe('The persona says exactly this.'),
    instruction: filledText(LIMITS.hint).describe('The persona speaks on this, in its own words.'),
    action: ActionName.describe("Calls this action of the persona's."),
    arguments: MetadataInput.describe("The action's."),
    set: MetadataInput.describe("Sets these properties of the chat's state."),
    end: z.boolean().describe('The run completes once this beat is done, and its other beats are cancelled.'),
  })
  .partial()
  .extend({ id: BeatId })
  .meta({ id: 'Beat' });
export type Beat = z.output<typeof Beat>;

export const StoryDefinition = z.strictObject({
  title: filledText(LIMITS.label).optional(),
  personaIds: z
    .array(Id)
    .min(1)
    .max(LIMITS.roomPersonas)
    .optional()
    .describe('It runs only in chats of these personas.'),
  beats: z
    .array(Beat)
    .min(1, 'Must have a beat')
    .max(LIMITS.storyBeats, `Too many: the limit is ${LIMITS.storyBeats} beats`),
});
export type StoryDefinition = z.output<typeof StoryDefinition>;

export const StorySummary = z
  .object({
    id: z.string(),
    title: z.string().nullable(),
    version: z.number().int().describe('Rises each time that the story is saved with a change.'),
    beatCount: z.number().int(),
    updatedAt: Timestamp,
  })
  .meta({ id: 'StorySummary' });
export type StorySummary = z.output<typeof StorySummary>;

/** A beat in an answer has the same fields, without the checks that OpenAPI can describe only for input. */
const SavedBeat = Beat.extend({ arguments: Metadata.optional(), set: Metadata.optional() }).meta({ id: 'SavedBeat' });

export const Story = StorySummary.extend({
  personaIds: z.array(z.string()).nullable(),
  beats: z.array(SavedBeat),
}).meta({ id: 'Story' });
export type Story = z.output<typeof Story>;

export const NewStoryRun = z
  .strictObject({
    conversationId: Id,
    roomId: Id,
    consent: z
      .strictObject({ by: Consenter, note: filledText(LIMITS.id).optional() })
      .describe('Your record that the user or a guardian asked for this. It waives the rules on minors and opt-outs.'),
    clientId: Id,
  })
  .partial()
  .refine((run) => (run.conversationId === undefined) !== (run.roomId === undefined), 'Give conversationId or roomId');
export type NewStoryRun = z.output<typeof NewStoryRun>;

export const BeatStatus = z.enum(['pending', 'waiting', 'running', 'done', 'skipped', 'failed', 'cancelled']);
export type BeatStatus = z.infer<typeof BeatStatus>;

export const BeatWait = z
  .enum(['beats', 'time', 'condition', 'chat', 'paused', 'crisis', 'turn', 'approval', 'call'])
  .describe('`chat` is another turn that goes first. `turn` and `call` are its own.');
export type BeatWait = z.infer<typeof BeatWait>;

export const BeatSkip = z
  .enum(['when', 'timeout', 'unreached'])
  .describe('`unreached` means that the beats before it went another way.');
export type BeatSkip = z.infer<typeof BeatSkip>;

export const RunBeat = z
  .object({
    id: z.string(),
    kind: z.enum(['text', 'instruction', 'action', 'set', 'none']),
    status: BeatStatus,
    waitingFor: z
      .object({
        reason: BeatWait,
        beats: z.array(z.string()).describe('The earlier beats that have yet to end.'),
        condition: StoryCondition.optional(),
        until: Timestamp.nullable().describe('When the wait ends at the latest, if that is known.'),
      })
      .nullable(),
    skipped: BeatSkip.nullable(),
    turnId: z.string().nullable(),
    callId: z.string().nullable(),
    callStatus: CallOutcome.nullable(),
    result: z.string().nullable().describe('What its action answered.'),
    reachedAt: Timestamp.nullable().describe('When the beats before it let it begin.'),
    startedAt: Timestamp.nullable(),
    endedAt: Timestamp.nullable(),
  })
  .meta({ id: 'RunBeat' });
export type RunBeat = z.output<typeof RunBeat>;

export const RunStatus = z.enum(['running', 'completed', 'failed', 'cancelled']);
export type RunStatus = z.infer<typeof RunStatus>;

export const RunFailure = z.object({ code: z.string(), detail: z.string(), beatId: z.string().nullable() });
export type RunFailure = z.infer<typeof RunFailure>;

export const StoryRunSummary = z
  .object({
    id: z.string(),
    storyId: z.string(),
    version: z.number().int().describe('The version that it began with, and keeps.'),
    conversationId: z.string().nullable(),
    roomId: z.string().nullable(),
    status: RunStatus,
    failure: RunFailure.nullable(),
    consent: z.object({ by: Consenter, note: z.string().nullable() }).nullable(),
    createdAt: Timestamp,
    endedAt: Timestamp.nullable(),
  })
  .meta({ id: 'StoryRunSummary' });
export type StoryRunSummary = z.output<typeof StoryRunSummary>;

export const StoryRun = StoryRunSummary.extend({ beats: z.array(RunBeat) }).meta({ id: 'StoryRun' });
export type StoryRun = z.output<typeof StoryRun>;

export const StoryRunQuery = z.strictObject({
  status: RunStatus.optional(),
  conversationId: Id.optional(),
  roomId: Id.optional(),
  ...pageQuery,
});
export type StoryRunQuery = z.output<typeof StoryRunQuery>;
