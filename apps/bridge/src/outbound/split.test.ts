import { expect, test } from 'vitest';
import { split } from './split.ts';

test.each([
  ['a text that fits', 'one two', 7, ['one two']],
  ['words', 'one two three', 8, ['one two', 'three']],
  ['a line before a word', 'one two\n a b', 10, ['one two', ' a b']],
  ['a joined emoji', 'abc👩‍👩‍👧de', 9, ['abc', '👩‍👩‍👧d', 'e']],
  ['text without spaces', '一二三四五', 2, ['一二', '三四', '五']],
  ['one character that is too long', '👩‍👩‍👧', 4, ['👩‍', '👩‍', '👧']],
])('%s', (_, text, most, parts) => expect(split(text, most)).toEqual(parts));
