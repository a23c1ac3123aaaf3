import { expect, test } from 'vitest';
import { layOut } from './layout.ts';

const photo = { type: 'image', fileId: 'f', description: 'A cat' };
const voice = { type: 'audio', fileId: 'v' };

// A file is shown as its caption, and the text that goes in its place.
test.each([
  ['a text', { text: 'one two three four five' }, '', ['one two three four', 'five']],
  ["a cast's text", { text: 'hi' }, 'Mo: ', ['Mo: hi']],
  ["a cast's long text", { text: 'one two three four Jo: yes' }, 'Mo: ', ['Mo: one two three', 'Mo: four Jo: yes']],
  [
    "a cast's text after a file",
    { text: 'Jo: I agree', attachments: [photo] },
    'Mo: ',
    [['Mo:', 'Mo: 📷 A cat'], 'Mo: Jo: I agree'],
  ],
  ['a picture alone', { text: '📷 A cat', attachments: [photo] }, '', [['', '📷 A cat']]],
  ["a cast's picture", { text: '📷 A cat', attachments: [photo] }, 'Mo: ', [['Mo:', 'Mo: 📷 A cat']]],
  ['a text that only looks like a stand-in', { text: '📷 Mine', attachments: [photo] }, '', [['📷 Mine', '📷 Mine']]],
  ['a voice note', { text: 'hello', attachments: [voice], aiGenerated: true }, '', [['', 'hello']]],
  ["an operator's recording", { text: 'listen', attachments: [voice] }, '', [['listen', 'listen']]],
  ['too long a caption', { text: 'look at my cat', attachments: [photo] }, '', [['', '📷 A cat'], 'look at my cat']],
  ['an attachment with no file', { text: '📷 A kite', attachments: [{ type: 'image' }] }, '', ['📷 A kite']],
])('%s', (_, bubble, prefix, expected) => {
  const parts = layOut(bubble, prefix, { textLength: 20, captionLength: 10 });
  expect(parts.map(({ text, file }) => (file ? [text, file.instead] : text))).toEqual(expected);
});
