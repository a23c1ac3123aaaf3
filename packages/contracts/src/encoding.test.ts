import { expect, test } from 'vitest';
import { decodeText } from './encoding.ts';

const TEXT = '{"name":"Zoë 민아 🌷"}';

test.each([
  ['no byte order mark', TEXT],
  ['a byte order mark', `\uFEFF${TEXT}`],
  ['a byte order mark that was added twice', `\uFEFF\uFEFF${TEXT}`],
])('UTF-8 and both orders of UTF-16 are read with %s', (_, saved) => {
  const encodings = [Buffer.from(saved), Buffer.from(saved, 'utf16le'), Buffer.from(saved, 'utf16le').swap16()];
  expect(encodings.map(decodeText)).toEqual([TEXT, TEXT, TEXT]);
});

test('text in a legacy code page is refused, not guessed at', () => {
  expect(decodeText(Buffer.from('{"name":"Zoë"}', 'latin1'))).toBeNull();
});
