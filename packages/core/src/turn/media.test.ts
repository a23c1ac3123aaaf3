import { seededRandom } from '@kith/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unmadeMedia } from './media.ts';
import { advance } from './rules.ts';

const life = { timezone: 'UTC', routine: [], plans: {}, overrides: [] };

/** One conversation whose model sends a picture and a voice note whenever it may. */
class Conversation {
  now = 0;
  paused = false;
  open = null;
  step = null;
  turns = 0;
  /** What has become of each file that was made. */
  files = new Map();
  said = [];

  constructor(settings) {
    Object.assign(this, settings, { random: seededRandom(1) });
  }

  apply(input) {
    const { now, paused, pace, canReview, random } = this;
    const at = { now, life, paused, pace, canReview, random, lastReplyAt: null, newTurnId: () => `t${++this.turns}` };
    const { open, step, arrival, effects } = advance(this.open, input, at);
    this.open = open;
    if (step !== 'same') this.step = step;
    for (const effect of [...(arrival?.effectsBefore ?? []), ...effects]) {
      if (effect.type === 'discard') for (const id of effect.fileIds) this.files.get(id).push('discarded');
      if (effect.type !== 'say') continue;
      this.said.push(effect);
      if (effect.media) this.files.get(effect.media.file.fileId).push('sent');
    }
  }

  make(media) {
    const fileId = `f${this.files.size}`;
    this.files.set(fileId, []);
    return { ...media, file: { fileId, mediaType: 'any', size: 1 } };
  }

  /** Runs the pending step. `luck` decides how a model answers. */
  run(luck) {
    const { step, open } = this;
    if (!step || step.dueAt === null) return;
    this.now = Math.max(this.now, step.dueAt);
    if (step.kind === 'send') return this.apply({ type: 'send' });
    if (step.kind === 'recall') {
      this.apply({ type: 'wake' });
      return this.open?.state === 'recalling' && this.apply({ type: 'recalled' });
    }
    if (step.kind === 'render') {
      const made = unmadeMedia(open)
        .slice(0, luck)
        .map((media) => this.make(media));
      return this.apply({ type: 'rendered', made, tookMs: 0, inRoom: this.inRoom });
    }
    if (open.progress.bubbles.length > 0) return this.apply({ type: 'reviewed', keep: luck > 0 });
    const picture = open.progress.noPicture ? undefined : { kind: 'drawn', description: `${luck}`, forMinors: false };
    this.apply({ type: 'drafted', texts: [picture ? 'see it' : 'plain'], tookMs: 0, media: { picture, voice: 'v' } });
  }
}

const input = fc.constantFrom(
  { type: 'message', urgent: false },
  { type: 'message', urgent: false },
  { type: 'interjection' },
  { type: 'alarm' },
  { type: 'dismiss' },
  { type: 'fail', code: 'any', detail: '' },
  'pause',
);
const move = fc.oneof({ weight: 4, arbitrary: fc.nat(2) }, { weight: 1, arbitrary: input });
const settings = fc.record({
  pace: fc.constantFrom('instant', 'brisk'),
  canReview: fc.boolean(),
  inRoom: fc.boolean(),
});

test('each file is sent or discarded once, and a text about a picture follows that picture', () => {
  fc.assert(
    fc.property(settings, fc.array(move, { maxLength: 80, size: 'max' }), (given, moves) => {
      const chat = new Conversation(given);
      chat.apply({ type: 'message', urgent: false });
      for (const each of moves) {
        if (typeof each === 'number') chat.run(each);
        else if (each !== 'pause') chat.apply(each);
        else {
          chat.paused = !chat.paused;
          chat.apply({ type: 'wake' });
          if (chat.open?.state === 'recalling' && chat.step.kind === 'recall') chat.apply({ type: 'recalled' });
        }
      }
      chat.apply({ type: 'dismiss' });
      expect([...chat.files.values()].filter((fates) => fates.length !== 1)).toEqual([]);
      for (const [index, { text }] of chat.said.entries())
        if (text === 'see it') expect(chat.said[index - 1].media.kind).toBe('drawn');
    }),
    { numRuns: 500 },
  );
});
