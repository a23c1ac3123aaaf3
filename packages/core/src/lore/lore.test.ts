import { Lore } from '@kith/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorOfKey, firedAmong, fitLore, scanOf } from './index.ts';

const firingKey = async (lore, ...messages) => (await firedAmong([{ lore }], scanOf(messages))).fired[0]?.key;

test.each([
  ['cat', 'My CAT!', true],
  ['cat', 'a category, a bobcat', false],
  ['cat', 'two cats', true],
  ['cat', 'the cat’s bowl', true],
  ['cats', 'one cat', false],
  ['witch', 'witches', true],
  ['city', 'cities', true],
  ['hi', 'his', false],
  ['Don', "I don't know", false],
  ['old mill', 'the *Old*\nMills', true],
  ['old mill', 'an old red mill', false],
  ['half-elf', 'a half elf', true],
  ['C++', 'plan c', false],
  ['C++', 'I write c++.', true],
  ['Işık', 'ISIK', true],
  ['café', 'ｃａｆｅ', true],
  ['cellar', 'cel\u00adlar', true],
  ['🗝️', 'found a🗝', true],
  ['???', 'what???', true],
  ['{{user}}', 'a user', false],
  ['地下室', '他在地下室里', true],
  ['地下室', '地下的房间', false],
  ['ネコ', 'あのねこが', true],
  ['แมว', 'ฉันรักแมวมาก', true],
  ['지하실', '지하실에서는 뭐 해', true],
  ['검', '그 검을 줘', true],
  ['검', '검사를 받았어', false],
  ['사과', '감사과정', false],
  ['Eldoria', 'eldoria에서', true],
  ['/dragon(fly|s)?\\b/i', 'a DRAGONFLY', true],
  ['/Dragon/', 'a dragon', false],
  ['/подвал[а-я]*/i', 'В ПОДВАЛЕ', true],
  ['/^a.b$/ms', 'x\na\nb', true],
  ['/(a+)+$/', `${'a'.repeat(900)}!`, false],
])('case %#: the key %s', async (key, message, fires) => {
  expect(await firingKey(Lore.parse({ keys: [key] }), message)).toBe(fires ? key : undefined);
});

test('capitals count if an entry says so, and a phrase does not span two messages', async () => {
  const rose = { keys: ['Rose'], caseSensitive: true };
  expect([await firingKey(rose, 'a rose'), await firingKey(rose, "Rose's")]).toEqual([undefined, 'Rose']);
  expect(await firingKey({ keys: ['old mill'] }, 'so old', 'mill about')).toBeUndefined();
});

test('only the end of the messages is read, and a word that the limit cuts is no key', async () => {
  const after = ' x'.repeat(3998);
  expect(await firingKey({ keys: ['cat'] }, `cat${after}`)).toBe('cat');
  expect(await firingKey({ keys: ['cat'] }, `bobcat ${after}`)).toBeUndefined();
  expect(await firingKey({ keys: ['cat'] }, 'cat', after, after)).toBeUndefined();
});

test.each(['/(?<=a)b/', '/(a)\\1/', '/a(/', '/(a{100}){100}/'])('the key %s is refused', (key) => {
  expect(Lore.safeParse({ keys: [key] }).error?.issues[0].message).toContain('regular expression');
});

test('entries past the work allowed are counted and do not fire, and cheap ones after them still do', async () => {
  const costly = Array.from({ length: 100 }, (_, n) => ({ lore: { keys: [`/a{400}|b|${n}/`] } }));
  const { fired, untested } = await firedAmong([...costly, { lore: { keys: ['b'] } }], scanOf(['b '.repeat(1000)]));
  expect(untested).toBeGreaterThan(90);
  expect(fired.length + untested).toBe(101);
  expect(fired[0].key).toBe('b');
});

const WORDS = ['cellar', 'moon', 'rope', '地下', '열쇠', 'old mill'];

test('an entry fires exactly when it is enabled, a key was said and its logic holds', async () => {
  const some = fc.subarray(WORDS);
  const secondaryLogic = fc.constantFrom('any', 'all', 'not_any', 'not_all');
  const entries = fc.record({ keys: some, secondaryKeys: some, secondaryLogic, disabled: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(entries, fc.shuffledSubarray(WORDS), async (lore, said) => {
      const there = lore.secondaryKeys.map((key) => said.includes(key));
      const holds = {
        any: there.includes(true),
        all: !there.includes(false),
        not_any: !there.includes(true),
        not_all: there.includes(false),
      }[lore.secondaryLogic];
      const latest = said.findLast((word) => lore.keys.includes(word));
      const fires = !lore.disabled && (there.length === 0 || holds);
      expect(await firingKey(lore, ...said.map((word) => `so, ${word}?`))).toBe(fires ? latest : undefined);
    }),
  );
});

test('a key that fires has its anchor in the scan, so a look-up by anchors misses nothing', async () => {
  const unit = fc.constantFrom(
    ..."a s S e y i es ies city Box ß é İ ' ’t - + 猫 ネ ね 검 을 지하 🗝".split(' '),
    ' ',
    ' ',
  );
  const text = (maxLength) => fc.string({ unit, maxLength });
  let fired = 0;
  await fc.assert(
    fc.asyncProperty(text(3), text(5), text(2), fc.boolean(), async (before, key, after, caseSensitive) => {
      const [anchor, message] = [anchorOfKey(key), before + key + after];
      if (anchor === undefined || !(await firingKey({ keys: [key], caseSensitive }, message))) return;
      fired++;
      expect(scanOf([message]).anchors).toContain(anchor);
    }),
    { numRuns: 3000 },
  );
  expect(fired).toBeGreaterThan(300);
});

test('any text is found as a key in a message that has it between spaces', async () => {
  const keys = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 8 }).filter((key) => /^[^/]/.test(key.trim()));
  await fc.assert(
    fc.asyncProperty(keys, async (key) => {
      expect(await firingKey({ keys: [key] }, `so ${key} then`)).toBe(key);
    }),
  );
});

test('lore stays within its room and in its order, and each entry is kept or reported', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { maxLength: 12 });
  fc.assert(
    fc.property(sizes, fc.nat(1000), (lengths, room) => {
      const entries = lengths.map((length, id) => ({ id, text: 'x'.repeat(length) }));
      const { kept, cut, leftOut } = fitLore(entries, room, (text) => text.length);
      const left = room - kept.reduce((sum, { text }) => sum + text.length, 0);
      expect(left).toBeGreaterThanOrEqual(0);
      expect(kept.map(({ id }) => id)).toEqual(entries.filter((entry) => !leftOut.includes(entry)).map(({ id }) => id));
      expect(kept.filter((entry) => !entries.includes(entry))).toEqual(cut ? [cut] : []);
      expect(leftOut.filter(({ text }) => text.length <= left)).toEqual([]);
    }),
  );
});
