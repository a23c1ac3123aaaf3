import { type Block, HOUR, MINUTE } from '@kith/contracts';
import { addDays } from '@kith/core';
import { BUILT_INS } from './built-ins.ts';
import { type Choice, chooseTask } from './choose.ts';
import { digestTask } from './digest.ts';
import { labelsFor } from './labels.ts';
import { pictureTask } from './pictures.ts';
import { type PlanBrief, planDayTask, planMonthTask } from './plan.ts';
import { prepareTask, type Seed, seedFactsTask } from './prepare.ts';
import { proposeTask } from './propose.ts';
import { actingReplyTask, replyTask, replyTaskFor } from './reply/task.ts';
import { reviewTask } from './review.ts';
import { policyTask, screenTask, vetTask } from './safety.ts';
import type { Character, Line, Scene, Voice } from './scene.ts';
import { roomSleepTask, sleepTask } from './sleep.ts';
import { speakerTask } from './speaker.ts';
import type { Task } from './task.ts';

/** A task with a small input, for trying a model on the real prompt and schema. */
export interface Sample<Input = unknown, Answer = unknown> {
  task: Task<Input, Answer>;
  input: Input;
  /** Tells it from another sample of a task with the same name. */
  label?: string;
}

const sample = <Input, Answer>(task: Task<Input, Answer>, input: NoInfer<Input>): Sample<Input, Answer> => ({
  task,
  input,
});

const DATE = '2026-03-10';
const NOW = Date.parse(`${DATE}T19:30:00Z`);
const CAT = 'Mina lives with a grey cat called Miso.';

const persona: Character & Voice = {
  displayName: 'Mina',
  profile: `Mina is 27 and works as a florist. ${CAT} She is warm and a little teasing.`,
  style: 'Short messages, with few capitals.',
  locale: 'en',
  timezone: 'UTC',
  prose: 'chat',
  bubbles: 'sentence',
  examples: [{ user: 'long day?', persona: ['forty bouquets', 'i smell like a hedge'] }],
  prompt: {},
  rules: [],
};

const blocks: Block[] = [
  { start: '09:00', end: '18:00', activity: 'work', title: 'At the flower shop' },
  { start: '23:00', end: '07:00', activity: 'sleep' },
];

const says = (seq: number, text: string): Line => ({ author: 'user', text, at: NOW - MINUTE, seq, attachments: [] });
const question = says(1, 'Hi! Do you have a cat?');
const news = says(2, 'I start my new job as a nurse on Monday.');
const newsInRoom = { ...news, id: 'm1', userId: 'sam', speakerName: 'Sam' };
const draft = ['yes! his name is Miso'];

const scene: Scene = {
  persona,
  user: { name: 'Sam', minor: false, timezone: 'UTC', locale: 'en', metAt: NOW - MINUTE },
  crisis: false,
  now: NOW,
  presence: { mode: 'online', reason: null, source: 'default', from: null, until: null },
  days: [{ date: DATE, blocks }],
  memories: [
    { id: 'f1', kind: 'fact', about: 'persona', text: CAT, at: NOW - HOUR, score: 1, stage: 'pinned', own: true },
  ],
  summary: null,
  omitted: false,
  history: [],
  pending: [question],
  opening: null,
  unsent: [],
  context: [],
  actions: [],
  calls: [],
  toReport: [],
  acts: 0,
  handedOff: false,
};

const withActions: Scene = {
  ...scene,
  pending: [says(1, 'Remind me to call my dad in 20 minutes.')],
  actions: [{ name: 'set_reminder', ...BUILT_INS.set_reminder }],
};

const withState: Scene = {
  ...scene,
  state: {
    schema: { type: 'object', properties: { closeness: { type: 'integer' }, mood: { enum: ['calm', 'merry'] } } },
    current: { closeness: 0, mood: 'calm' },
  },
};

const withMedia: Scene = {
  ...scene,
  sendable: { voice: true, draws: true, pictures: [{ name: 'cat', description: 'A cat on a windowsill' }], notNow: [] },
};

const seed: Seed = { displayName: persona.displayName, seed: persona.profile, locale: 'en' };
const brief: PlanBrief = { persona, facts: [CAT], instruction: null, specialDates: [], daysBefore: [] };
const choice: Choice = { said: question.text, candidates: [CAT, 'Sam is a nurse.', 'Sam dislikes rain.'], most: 2 };

/** A user's first message to a persona. */
export const REPLY_SAMPLE = sample(replyTask, scene);

/** This list has one sample for each task. */
export const SAMPLES: Sample[] = [
  REPLY_SAMPLE,
  { ...sample(actingReplyTask, withActions), label: 'reply with actions' },
  { ...sample(replyTaskFor(withState), withState), label: 'reply with a state' },
  { ...sample(replyTaskFor(withMedia), withMedia), label: 'reply with media' },
  sample(prepareTask, seed),
  sample(seedFactsTask, seed),
  sample(planDayTask, { ...brief, date: DATE, usual: blocks, outline: null }),
  sample(planMonthTask, { ...brief, dates: [0, 1, 2].map((days) => addDays(DATE, days)) }),
  sample(sleepTask, {
    personaName: persona.displayName,
    userName: 'Sam',
    locale: 'en',
    timezone: 'UTC',
    summary: null,
    known: [],
    messages: [{ ...news, id: 'm1' }],
  }),
  {
    ...sample(roomSleepTask, {
      labels: labelsFor([], [newsInRoom]),
      locale: 'en',
      timezone: 'UTC',
      summary: null,
      known: [],
      messages: [newsInRoom],
    }),
    label: 'memory_extraction in a room',
  },
  sample(digestTask, {
    locale: 'en',
    timezone: 'UTC',
    instruction: null,
    speakers: { persona: persona.displayName, user: 'Sam' },
    soFar: null,
    messages: [question, news],
  }),
  sample(reviewTask, { scene: { ...scene, history: [question], pending: [news] }, draft }),
  sample(chooseTask('mandatoryMemory'), choice),
  sample(chooseTask('contextualMemory'), choice),
  sample(screenTask, { earlier: [question], fresh: [news] }),
  sample(vetTask, { chat: [question], draft, minor: false }),
  sample(pictureTask, { description: 'A cat on a windowsill', forMinors: false }),
  sample(policyTask, { rules: ['No medical advice.'], chat: [question], by: 'persona', texts: draft }),
  sample(proposeTask, {
    locale: 'en',
    notes: ['Too long.', 'What a wall of text', 'Shorter, please'].map((text) => ({ rating: 'down' as const, text })),
    known: [],
    fault: null,
  }),
  sample(speakerTask, {
    lines: [{ from: 'user', name: 'Sam', text: 'Which flowers last longest in a vase?' }],
    candidates: [
      { name: 'Theo', about: 'Theo repairs bicycles.' },
      { name: persona.displayName, about: persona.profile },
    ],
  }),
];
