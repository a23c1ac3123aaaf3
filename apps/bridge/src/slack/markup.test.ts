import { expect, it } from 'vitest';
import { isSlacks } from './attachments.ts';
import { emojiNamed, nameOfEmoji } from './emoji.ts';
import table from './emoji-names.json' with { type: 'json' };
import { literalMessage, toPlainText } from './markup.ts';

const NAMES = { '@U1': 'Ann', '#C1': 'general' };

it.each([
  ['<@U1> in <#C1|> or <#C2|old>, <@U2>', '@Ann in #general or #old, @U2'],
  ['<!here> <!subteam^S1|@ops> <!date^1392734382^{date}|Feb 18>', '@here @ops Feb 18'],
  ['<https://a.example/?x=1&amp;y=:smile:> <http://a.example|a.example>', 'https://a.example/?x=1&y=:smile: a.example'],
  ['<https://a.example|the docs> <mailto:a@b.example|a@b.example>', 'the docs (https://a.example) a@b.example'],
  ['`root:x:0` :x: ```a:b:c\n<@U1>``` :b:', '`root:x:0` ❌ ```a:b:c\n@Ann``` 🅱️'],
  ['<https://a.example|the `x` docs> :handshake::skin-tone-2-3:', 'the `x` docs (https://a.example) 🤝'],
  ['&lt;@U1&gt; &amp;lt; a &amp; b', '<@U1> &lt; a & b'],
  [
    ':thinking_face: :thumbsup::skin-tone-4: :our_logo: 10:30:45 :constructor:',
    '🤔 👍🏽 :our_logo: 10:30:45 :constructor:',
  ],
])('reads %s as plain text', async (source, text) => {
  expect((await toPlainText(source, async (reference) => NAMES[reference])).text).toBe(text);
});

it('looks up at most 20 names, and still lists every mention', async () => {
  const ids = Array.from({ length: 50 }, (_, index) => `U${index}`);
  const asked = [];
  const { mentions } = await toPlainText(ids.map((id) => `<@${id}>`).join(''), async (id) => void asked.push(id));
  expect([asked.length, mentions]).toEqual([20, ids]);
});

it('cuts a notification between entities, and keeps the whole text in the block', () => {
  const text = `é${'&'.repeat(2999)}`;
  expect(literalMessage(text).text).toBe(`é${'&amp;'.repeat(799)}`);
  expect(literalMessage(text).blocks[0].elements[0].elements).toEqual([{ type: 'text', text }]);
});

it('names every emoji so that the name leads back to it', () => {
  const emoji = Object.keys(table.names).filter((each) => !/^\p{Emoji_Modifier}$/u.test(each));
  expect(emoji.length).toBeGreaterThan(1800);
  expect(emoji.filter((each) => emojiNamed(nameOfEmoji(each)) !== each)).toEqual([]);
  expect(['❤', '✌🏿', '🤷🏻‍♀️', 'x'].map(nameOfEmoji)).toEqual([
    'heart',
    'v::skin-tone-6',
    'woman-shrugging::skin-tone-2',
    undefined,
  ]);
  expect(['v::skin-tone-6', 'woman-shrugging::skin-tone-2'].map(emojiNamed)).toEqual(['✌🏿', '🤷🏻‍♀️']);
});

it("takes only Slack's file hosts and the API's origin for Slack's", () => {
  const urls = [
    'https://files.slack.com/a',
    'http://127.0.0.1:1/a',
    'http://files.slack.com/a',
    'http://127.0.0.1:2/a',
  ];
  urls.push('https://files.slack.com.example/a', 'https://files.slack.com@a.example/', 'nonsense');
  expect(urls.filter((url) => isSlacks(url, 'http://127.0.0.1:1/api/'))).toEqual(urls.slice(0, 2));
});
