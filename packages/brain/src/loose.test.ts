import { expect, test } from 'vitest';
import { ExtractedFact } from './extracted-fact.ts';
import { replyTask } from './reply/task.ts';

test('flags, modes and numbers that a model wrote as words are understood', () => {
  const availability = { mode: ' Do not disturb.', reason: 'bed', minutes: '30 minutes' };
  expect(replyTask.schema.parse({ reply: ['bye'], crisis: 'True', availability, stopOpeners: 'false' })).toEqual({
    reply: ['bye'],
    crisis: true,
    availability: { mode: 'do_not_disturb', reason: 'bed', minutes: 30 },
    stopOpeners: false,
  });
});

test.each([
  ['2027/03/02', '2027-03-02'],
  ['2027-03-02T10:00', '2027-03-02'],
  ['02/03/2027', null],
])('the date %s is read as %s', (eventDate, read) =>
  expect(ExtractedFact.parse({ text: 'An exam.', eventDate }).eventDate).toBe(read),
);
