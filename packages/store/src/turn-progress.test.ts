import { plannedTurn } from '@kith/core';
import { expect, test } from 'vitest';
import { fromStoredTurn, toStoredTurn } from './turn-progress.ts';

const turn = plannedTurn('turn_1', 'opener', { reason: 'a birthday', anyHour: true }, 1000, 2000);
const stored = (changes) => ({ ...turn, progress: { ...turn.progress, ...changes } });

test('progress is stored with its version, and read back without it', () => {
  expect(toStoredTurn(turn).progress.version).toBe(2);
  expect(fromStoredTurn(JSON.parse(JSON.stringify(toStoredTurn(turn))))).toEqual(turn);
});

test('progress goes through each upgrade that came after its version, and no version means the first', () => {
  const upgrades = [
    ({ count, ...rest }) => ({ ...rest, sent: count }),
    (progress) => ({ ...progress, sent: progress.sent * 10 }),
  ];
  const sent = (changes) => fromStoredTurn(stored(changes), upgrades).progress.sent;
  expect([sent({ sent: undefined, count: 2 }), sent({ version: 2, sent: 3 }), sent({ version: 3, sent: 4 })]).toEqual([
    20, 30, 4,
  ]);
  expect(toStoredTurn(turn, upgrades).progress.version).toBe(3);
});

test('the progress that the first release stored keeps its values under the names of today', () => {
  const { debounceUntil: _debounce, overBudgetUntil: _budget, reports: _reports, ...same } = turn.progress;
  const opening = { reason: null, anyHour: true };
  const first = { holdUntil: 5, withheldUntil: 6, tells: [{ id: 'call_1', owes: 'reminder' }] };
  expect(
    fromStoredTurn({ ...turn, progress: { ...same, ...first, opening: { ...opening, owed: true } } }).progress,
  ).toEqual({
    ...same,
    debounceUntil: 5,
    overBudgetUntil: 6,
    reports: [{ id: 'call_1', unreported: 'reminder' }],
    opening: { ...opening, isReport: true },
  });
});

test('a field that a newer Kith added survives a read and a write', () => {
  expect(toStoredTurn(fromStoredTurn(stored({ version: 2, speaker: 'mina' }))).progress).toMatchObject({
    speaker: 'mina',
  });
});

test('progress of a newer version or a wrong shape is refused, with the turn and the cause', () => {
  expect(() => fromStoredTurn(stored({ version: 3 }))).toThrow(/turn_1: it has version 3, from a newer Kith/);
  expect(() => fromStoredTurn(stored({ version: 2, bubbles: [{ text: 1 }] }))).toThrow(/turn_1: .*bubbles\[0\]\.text/s);
});
