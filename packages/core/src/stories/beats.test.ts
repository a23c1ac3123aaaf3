import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advanceBeats, beatEnding, beatsBefore, hasBeatEnded, nextBeatAt, unbegunBeats } from './beats.ts';
import { parseStory } from './check.ts';
import { conditionHolds } from './conditions.ts';

const condition = fc.record({ state: fc.constant('n'), atLeast: fc.nat(3) });
const links = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });
const parts = {
  after: links,
  afterAny: links,
  otherwise: links,
  wait: fc.nat(50),
  until: condition,
  timeout: fc.nat(50),
  when: condition,
};

/** Each beat follows earlier ones, and the story lists them in any order. */
const stories = fc
  .array(fc.record(parts, { requiredKeys: [] }), { minLength: 1, maxLength: 12 })
  .map((drafts) =>
    drafts.map((draft, at) => {
      const beat = { ...draft, id: `b${at}`, timeout: draft.until && draft.timeout };
      for (const field of ['after', 'afterAny', 'otherwise'])
        beat[field] = at > 0 ? draft[field]?.map((each) => `b${each % at}`) : undefined;
      return beat;
    }),
  )
  .chain((beats) => fc.shuffledSubarray(beats, { minLength: beats.length }))
  .map((beats) => parseStory({ beats }).beats);

test('every run ends, each beat begins at most once and in order, and whatever waits names what for', () => {
  fc.assert(
    fc.property(stories, fc.array(fc.nat(3), { minLength: 1 }), (beats, values) => {
      const begun = new Set();
      let [progress, now] = [unbegunBeats(beats), 0];
      for (let round = 0; !progress.every(hasBeatEnded); round++) {
        expect(round).toBeLessThan(5 * beats.length + 1);
        const state = { n: values[round % values.length] };
        const before = progress;
        progress = advanceBeats(beats, before, state, now);
        expect(advanceBeats(beats, progress, state, now)).toEqual(progress);
        if (progress.some(({ status }) => status === 'failed')) return;
        const statuses = (ids = []) => [ids].flat().map((id) => progress.find((each) => each.id === id).status);
        for (const [at, each] of progress.entries()) {
          const beat = beats[at];
          if (hasBeatEnded(before[at])) expect(each).toEqual(before[at]);
          if (each.status === 'waiting') expect(each.dueAt).toBeGreaterThan(now);
          if (each.status === 'pending') expect(statuses(beatsBefore(beat)).join()).toMatch(/pending|waiting|running/);
          if (each.status !== 'running' || before[at].status === 'running') continue;
          expect(begun.has(each.id)).toBe(false);
          begun.add(each.id);
          expect(statuses(beat.after).filter((status) => status !== 'done')).toEqual([]);
          expect(statuses(beat.otherwise).filter((status) => status !== 'skipped')).toEqual([]);
          if (beat.afterAny) expect(statuses(beat.afterAny)).toContain('done');
          expect(now).toBeGreaterThanOrEqual(each.reachedAt + 1000 * (beat.wait ?? 0));
          expect(state.n).toBeGreaterThanOrEqual(Math.max(beat.until?.atLeast ?? 0, beat.when?.atLeast ?? 0));
        }
        const running = progress.find(({ status }) => status === 'running');
        if (running)
          progress = progress.map((each) => (each === running ? { ...each, ...beatEnding('done', now) } : each));
        else if (!progress.every(hasBeatEnded)) {
          expect(nextBeatAt(progress)).toBeGreaterThan(now);
          now = nextBeatAt(progress);
        }
      }
    }),
    { numRuns: 300 },
  );
});

test('`otherwise` takes no branch of a choice that was never reached', () => {
  const beats = [
    { id: 'gate', when: { state: 'n', is: 1 } },
    { id: 'yes', after: 'gate' },
    { id: 'no', otherwise: 'yes' },
    { id: 'else', otherwise: 'gate' },
  ];
  const progress = advanceBeats(beats, unbegunBeats(beats), {}, 0);
  expect(progress.map(({ skipped, status }) => skipped ?? status)).toEqual([
    'when',
    'unreached',
    'unreached',
    'running',
  ]);
});

test.each([
  [{ state: 'gold', atLeast: 3, below: 4 }, true],
  [{ state: 'gold', is: '3' }, false],
  [{ state: 'name', above: 0 }, false],
  [{ state: 'missing', atMost: 0 }, false],
  [{ state: 'missing', isNot: 1 }, true],
  [{ state: 'bag', has: 'key' }, true],
  [{ state: 'bag.length', is: 1 }, true],
  [{ state: 'constructor', exists: true }, false],
  [{ state: 'bag.__proto__', exists: true }, false],
  [{ result: 'json.a.0', oneOf: [1, 2] }, true],
  [{ result: 'plain', has: 'sold' }, true],
  [{ any: [{ status: 'json', is: 'denied' }, { not: { state: 'gold', is: 3 } }] }, false],
])('%j is %s', (given, expected) => {
  const results = { json: '{"a":[2]}', plain: 'sold out' };
  const callOf = (id) => ({ callStatus: 'succeeded', result: results[id] });
  expect(conditionHolds(given, { state: { gold: 3, name: '7', bag: ['key'] }, callOf })).toBe(expected);
});
