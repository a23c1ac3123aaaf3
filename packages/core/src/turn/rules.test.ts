import { seededRandom } from '@kith/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unmadeMedia } from './media.ts';
import { plannedTurn } from './opener.ts';
import { mayWaitForFiles } from './perceiving.ts';
import { advance } from './rules.ts';

/** One conversation as the engine keeps it, with a queue that may run any job late, twice, or both. */
class Conversation {
  now = 0;
  paused = false;
  overrides = [];
  open = null;
  failed = null;
  step = null;
  revision = 0;
  jobs = [];
  calls = [];
  messages = [];
  said = [];
  /** The turn that sent the newest bubble, as it was last stored. */
  replied = null;
  turns = 0;
  /** The files that `render` steps gave to turns, each with what became of it. */
  files = new Map();
  /** No bubble may come from the model calls that began before the last edit or deletion. */
  retiredCalls = 0;

  constructor({ seed, ...settings }) {
    Object.assign(this, { random: seededRandom(seed), ...settings });
  }

  apply(input) {
    const life = { timezone: 'UTC', routine: [], plans: {}, overrides: this.overrides };
    const { now, paused, pace, canReview, random } = this;
    const result = advance(this.open, input, {
      now,
      life,
      paused,
      pace,
      canReview,
      random,
      lastReplyAt: null,
      newTurnId: () => `t${++this.turns}`,
    });
    expect(result.turns.filter((turn) => turn.isOpen)).toEqual(result.open ? [result.open] : []);
    this.open = result.open;
    this.replied = result.turns.find(({ id }) => id === this.replied?.id) ?? this.replied;
    if (result.arrival) {
      const { turn, effectsBefore } = result.arrival;
      for (const effect of effectsBefore) this.carryOut(effect);
      this.messages.push({ turnId: turn.id, settled: 0, waits: true, read: turn.code === 'rate_limited' });
    }
    for (const effect of result.effects) this.carryOut(effect);
    if (result.step !== 'same') {
      this.step = result.step && { ...result.step, revision: ++this.revision };
      if (this.step?.dueAt != null) this.jobs.push(this.step);
    }
    expect(Boolean(this.step)).toBe(Boolean(this.open));
  }

  carryOut({ type, turn, text, media, fileIds, emoji }) {
    const unsettled = this.messages.filter((message) => message.waits);
    const own = this.messages.filter((message) => message.turnId === turn.id);
    if (type === 'fail') this.failed = turn;
    if (type === 'adopt' && this.failed) for (const message of unsettled) message.turnId = turn.id;
    if (type === 'adopt') this.failed = null;
    if (type === 'read') for (const message of own) message.read = true;
    if (type === 'complete')
      for (const message of own)
        Object.assign(message, { waits: false, settled: message.settled + (message.isRedone ? 0 : 1) });
    for (const id of fileIds ?? (media ? [media.file.fileId] : [])) this.files.get(id).push(type);
    if (type !== 'say' && type !== 'react') return;
    expect(this.paused).toBe(false);
    expect(own.every((message) => message.read)).toBe(true);
    expect(own.length === 0 || turn.progress.opening || own.some(({ isDeleted }) => !isDeleted)).toBeTruthy();
    expect(this.retiredCalls).toBeLessThanOrEqual(Number.parseInt((text ?? emoji).replace('📷', ''), 10));
    this.said.push(...(text ?? emoji).split('\n'));
    if (type === 'say') this.replied = turn;
  }

  runJob(job) {
    if (job?.revision !== this.step?.revision || !job) return;
    this.now = Math.max(this.now, job.dueAt);
    if (job.kind === 'send') this.apply({ type: 'send' });
    else if (job.kind === 'recall') {
      const { open, messages, now } = this;
      const awaitsFile = messages.some(({ turnId, isOpening }) => turnId === open.id && isOpening);
      this.apply({ type: awaitsFile && mayWaitForFiles(open, now) ? 'perceiving' : 'wake' });
      if (this.open?.state === 'recalling') this.apply({ type: 'recalled' });
    } else if (this.open.progress.stale || this.paused) this.apply({ type: 'skipped' });
    else this.calls.push({ ...job, review: this.open.progress.bubbles.length > 0, id: this.calls.length });
  }

  /** A model call comes back, possibly long after its turn moved on. */
  endCall(call, result, extra) {
    if (call?.revision !== this.step?.revision || !call) return;
    if (call.kind === 'render') this.render(call, typeof result === 'number' ? result : 0);
    else if (call.review) this.apply({ type: 'reviewed', keep: result === 1 || this.open.progress.awaitsFloor });
    else if (result === 'down') this.apply({ type: 'defer', reason: 'model_unavailable', until: this.now + 5000 });
    else if (result === 'spent')
      this.apply({ type: 'overBudget', until: this.now + 90_000, recheckAt: this.now + 9000 });
    else if (result === 'refused') this.apply({ type: 'fail', code: 'model_auth', detail: '' });
    else
      this.apply({
        type: 'drafted',
        tookMs: 100,
        texts: Array.from({ length: result }, (_, index) => `${call.id}.${index}`),
        reaction: extra === 'reaction' ? `${call.id}.heart` : undefined,
        media: {
          voice: extra?.includes('voice') ? 'nova' : undefined,
          picture: extra?.includes('picture') ? { kind: 'drawn', description: `${call.id}.picture` } : undefined,
        },
      });
  }

  /** Makes the first few of the draft's files, and fails to make the others. */
  render(call, most) {
    const made = unmadeMedia(this.open)
      .slice(0, most)
      .map((media) => ({ ...media, file: { fileId: `${call.id}.${media.kind}` } }));
    for (const { file } of made) this.files.set(file.fileId, []);
    this.apply({ type: 'rendered', made, tookMs: 100, inRoom: this.inRoom });
  }

  /** Posts a message. Its file, if it has one, may never be opened. */
  post({ urgent, hasFile }) {
    this.apply({ type: 'message', urgent });
    this.messages.at(-1).isOpening = hasFile;
  }

  perceive() {
    const message = this.messages.findLast(({ isOpening }) => isOpening);
    if (message) message.isOpening = false;
    this.apply({ type: 'perceived' });
  }

  change(settings) {
    Object.assign(this, settings);
    this.apply({ type: 'wake' });
  }

  retry() {
    if (this.failed) this.apply({ type: 'retry', turn: this.failed });
  }

  edit() {
    this.retiredCalls = this.calls.length;
    this.apply({ type: 'interjection' });
  }

  delete(message) {
    if (!message) return;
    message.isDeleted = true;
    this.edit();
    const { waits, turnId } = message;
    if (!waits || this.messages.some((other) => other.turnId === turnId && !other.isDeleted)) return;
    if (this.failed?.id === turnId) this.retry();
    this.apply({ type: 'withdrawn', turnIds: [turnId] });
  }

  regenerate() {
    const { replied, open, failed, paused } = this;
    if (!replied || failed || paused || (open && (open.id !== replied.id || open.progress.nextTurnId))) return;
    this.edit();
    this.apply({ type: 'regenerate', turn: replied, texts: [], instruction: null });
    expect(this.step.dueAt).toBe(this.now);
    for (const message of this.messages.filter(({ turnId, isDeleted }) => turnId === replied.id && !isDeleted))
      Object.assign(message, { turnId: this.open.id, waits: true, isRedone: true });
    this.replied = null;
  }

  drain() {
    this.change({ paused: false, overrides: [] });
    for (let steps = 0; steps < 100; steps++) {
      this.retry();
      this.runJob(this.step);
      this.endCall(this.calls.at(-1), 2);
    }
  }
}

const recent = (items, back) => items[items.length - 1 - (back % items.length)];
const back = fc.oneof({ weight: 4, arbitrary: fc.constant(0) }, { weight: 1, arbitrary: fc.nat(8) });

const ACTIONS = {
  message: (chat, { chance }) => chat.post({ urgent: chance === 0, hasFile: chance > 12 }),
  perceive: (chat) => chat.perceive(),
  job: (chat, action) => chat.runJob(recent(chat.jobs, action.back)),
  answer: (chat, action) => chat.endCall(recent(chat.calls, action.back), action.result, action.extra),
  wait: (chat, { chance }) => Object.assign(chat, { now: chat.now + chance * 700 }),
  pause: (chat, { chance }) => chat.change({ paused: chance < 5 }),
  away: (chat, { chance }) =>
    chat.change({
      overrides: [
        {
          id: 1,
          source: 'manual',
          mode: chance % 2 ? 'offline' : 'do_not_disturb',
          startsAt: chat.now,
          endsAt: chance < 4 ? null : chat.now + chance * 1000,
        },
      ],
    }),
  operator: (chat) => chat.apply({ type: 'interjection' }),
  retry: (chat) => chat.retry(),
  opener: (chat) =>
    chat.apply({
      type: 'opening',
      refusal: null,
      turn: plannedTurn(`t${++chat.turns}`, 'opener', { reason: null }, chat.now, chat.now),
    }),
  flood: (chat) => chat.apply({ type: 'flood' }),
  edit: (chat) => chat.edit(),
  delete: (chat, action) => chat.delete(recent(chat.messages, action.back)),
  regenerate: (chat) => chat.regenerate(),
  alarm: (chat) => chat.apply({ type: 'alarm' }),
};

const action = fc.record({
  name: fc.constantFrom(...Object.keys(ACTIONS), ...Array(3).fill(['message', 'job', 'job', 'answer']).flat()),
  back,
  chance: fc.nat(15),
  result: fc.constantFrom(0, 1, 1, 2, 3, 3, 'down', 'spent', 'refused'),
  extra: fc.constantFrom(undefined, undefined, undefined, 'reaction', 'voice', 'picture', 'voice and picture'),
});
const setup = fc.record({
  seed: fc.nat(),
  pace: fc.constantFrom('instant', 'brisk', 'human'),
  canReview: fc.boolean(),
  inRoom: fc.boolean(),
});

test('in any interleaving of messages, files, edits, deletions and regenerations with late and repeated jobs, each message is settled exactly once', () => {
  const property = fc.property(setup, fc.array(action, { maxLength: 80, size: 'max' }), (settings, actions) => {
    const chat = new Conversation(settings);
    for (const each of actions) ACTIONS[each.name](chat, each);
    chat.drain();
    expect(chat.open).toBeNull();
    expect(chat.messages).toHaveLength(actions.filter(({ name }) => name === 'message' || name === 'flood').length);
    expect(
      chat.messages.filter(({ settled, waits, read, isDeleted }) => settled !== 1 || waits || !(read || isDeleted)),
    ).toEqual([]);
    expect(new Set(chat.said).size).toBe(chat.said.length);
    // Each file that was made is sent or discarded, once.
    expect([...chat.files].filter(([, fates]) => fates.length !== 1)).toEqual([]);
  });
  fc.assert(property, { seed: 20_270_301, numRuns: 3000 });
});
