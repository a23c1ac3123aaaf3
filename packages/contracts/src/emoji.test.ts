import { expect, test } from 'vitest';
import { toEmoji } from './emoji.ts';

const SCOTLAND = '🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}';

test.each([
  '👍',
  '👍🏽',
  '❤️',
  '☝🏿',
  '🇵🇹',
  SCOTLAND,
  '1️⃣',
  '#️⃣',
  '©️',
  '👨‍👩‍👧‍👦',
  '🏳️‍🌈',
  '🏳️‍⚧️',
  '❤️‍🔥',
  '👁️‍🗨️',
  '🕵🏻‍♀️',
  '👩🏽‍❤️‍💋‍👨🏿',
])('%s is the same emoji with and without its variation selectors', (emoji) => {
  const bare = emoji.replaceAll('\uFE0F', '');
  expect([emoji, bare, `${bare}\uFE0F`].map(toEmoji)).toEqual([emoji, emoji, emoji]);
});

test.each([
  '',
  ' ',
  'a',
  '1',
  '#',
  ':+1:',
  '<3',
  '👍👍',
  '👍 ',
  '👍a',
  '🇵',
  '🇦🇦',
  '👍‍👍',
  '🍎🏽',
  '\uFE0F',
  '\uD83D',
  '★',
  '👍\n',
])('%j is no emoji', (text) => expect(toEmoji(text)).toBeNull());
