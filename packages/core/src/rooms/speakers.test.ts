import { HOUR, LIMITS, MINUTE, SECOND } from '@kith/contracts';
import { seededRandom } from '@kith/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LINES_IN_VIEW, memberOf, whoAnswers, whoAnswersPersona } from './index.ts';

const NOBODY = { toPersonas: [], toUsers: [] };

/** A room that stores what the rules judged of each line. A persona is a name, or a name with its `inRooms`. */
function roomOf(personas, { respond = 'natural', seed = 1 } = {}) {
  const cast = Object.entries(personas).map(([id, given]) => {
    const { name, ...inRooms } = typeof given === 'string' ? { name: given } : given;
    return memberOf(id, name, inRooms);
  });
  const [lines, random] = [[], seededRandom(seed)];
  let now = 0;
  function say(id, text, { name = id, after = SECOND, waiting = [], answered = NOBODY, ...more } = {}) {
    now += after;
    const writer = id in personas ? { personaId: id, userId: null } : { personaId: null, userId: id };
    const line = { ...writer, text, at: now, mentions: [], replyTo: null, ...more };
    const room = { respond, cast, recent: lines.slice(-LINES_IN_VIEW) };
    const verdict = writer.userId ? whoAnswers(line, room, waiting, random) : whoAnswersPersona(line, room, answered);
    lines.push({ ...writer, name, at: now, toPersonas: verdict.toPersonas, toUsers: verdict.toUsers });
    return verdict;
  }
  return say;
}

const reasons = (chosen) => chosen.map(({ personaId, why }) => `${personaId} ${why}`);
const persona = (personaId) => ({ personaId, userId: null });
const user = (userId) => ({ personaId: null, userId });
const PAIR = { mina: 'Mina', theo: 'Theo' };

describe('names', () => {
  const CAST = {
    mina: { name: 'Mina Park', nicknames: ['Mimi', 'flower girl'] },
    zoe: 'Zoë 🌸',
    chen: 'Dr. Chen',
    sam1: 'Sam Hill',
    sam2: 'Sam Ford',
    will: 'Will',
    may: 'May',
    support: 'The Innkeeper',
    ja: 'ミナ',
    zh: '小明',
    ko: '지수',
    4711: 'Олег',
  };

  test.each([
    ['MINA PARK!', 'mina'],
    ['is mina around', 'mina'],
    ['where is Mina’s cat', 'mina'],
    ['thanks mimi', 'mina'],
    ['ask the flower girl', 'mina'],
    ['Ｍｉｎａさん、元気?', 'mina'],
    ['zoe?', 'zoe'],
    ['chen, look', 'chen'],
    ['innkeeper, a beer', 'support'],
    ['@support hello', 'support'],
    ['<@4711> hello', '4711'],
    ['олег, привет', '4711'],
    ['Sam Ford, look', 'sam2'],
    ['will, are you there', 'will'],
    ['what do you think, will?', 'will'],
    ['I asked Will about it', 'will'],
    ['@may hi', 'may'],
    ['Will and May, hello', 'will may'],
    ['hey mina and zoe what is up', 'mina zoe'],
    ['ミナちゃんはどう思う', 'ja'],
    ['我想问小明一个问题', 'zh'],
    ['지수야 뭐해', 'ko'],
    ['오늘 지수씨는 어때요', 'ko'],
    ['Zoe, did Mina say so?', 'zoe'],
    ["Mina's cat is ill, Zoe", 'zoe'],
    [`${'so long '.repeat(900)}Mina ${'so long '.repeat(900)}`, 'mina'],
  ])('case %# names whom it should', (text, ids) => {
    expect(roomOf(CAST, { respond: 'mentioned' })('ana', text).toPersonas.join(' '), text).toBe(ids);
  });

  test.each([
    'Will you come? I will.',
    'May I? You may',
    'we met in May',
    'on 4 May, or May 5',
    'I need support with 4711 things',
    'Sam, look',
    'stamina and minaret',
    'see https://example.com/Mina and mina.dev',
    'write to mina@example.com',
    'run `mina --help` in /home/mina/bin as mina_test',
    '```\nMina, hi\n```',
    '> Mina, hi\nwho wrote that',
    'みなさん、ターミナルはどこ',
    '지수함수 공부',
  ])('%j names nobody', (text) => {
    expect(roomOf(CAST, { respond: 'mentioned' })('ana', text).toPersonas).toEqual([]);
  });

  test('a name that a user shares means whichever of the two is in the talk', () => {
    const say = roomOf(PAIR);
    expect(say('u1', 'Mina, we share a name', { name: 'Mina' }).toPersonas).toEqual(['mina']);
    say('u1', 'ana, hello', { name: 'Mina', mentions: ['ana'] });
    expect(say('ana', 'hi Mina')).toMatchObject({ toPersonas: [], toUsers: ['u1'] });
    say('mina', 'ana, hello');
    expect(say('ana', 'hi Mina').toPersonas).toEqual(['mina']);
    expect(say('ana', 'hi Mina', { mentions: ['u1'] })).toMatchObject({ toPersonas: [], toUsers: ['u1'] });
  });

  test('a mention and a call go before a reply, and a reply to a person before a name in passing', () => {
    const say = roomOf(PAIR);
    const answering = (text, more) => reasons(say('ana', text, more).answering);
    expect(answering('look', { mentions: ['theo'], replyTo: persona('mina') })).toEqual(['theo mention']);
    expect(answering('Theo, look', { replyTo: persona('mina') })).toEqual(['theo name']);
    expect(answering('why?', { replyTo: persona('mina') })).toEqual(['mina reply']);
    expect(answering('that is what Theo said', { replyTo: user('ben') })).toEqual([]);
  });
});

describe('talk', () => {
  test('a line goes to whoever last spoke to its writer, until a long silence', () => {
    const say = roomOf(PAIR);
    say('ana', 'Mina, hello');
    say('ben', 'Theo, hello');
    say('mina', 'hello ana');
    say('theo', 'hello');
    expect(reasons(say('ana', 'how is ben today?').answering)).toEqual(['mina talking']);
    expect(reasons(say('ben', 'how are you?').answering)).toEqual(['theo talking']);
    say('theo', 'fine');
    expect(say('ben', 'good', { after: HOUR })).toMatchObject({
      toPersonas: [],
      volunteers: [{ personaId: 'theo', why: 'follow_up' }, { personaId: 'mina' }],
    });
  });

  test('the fragments of a burst go to the same persona, and a later line does not', () => {
    const say = roomOf(PAIR);
    say('ben', 'hm');
    say('ana', 'Mina');
    for (const text of ['so', 'about yesterday'])
      expect(say('ana', text)).toMatchObject({ toPersonas: ['mina'], answering: [{ why: 'burst' }] });
    expect(say('ana', 'nice weather', { after: 5 * MINUTE }).answering).toEqual([]);
  });

  test('in a crowd a fragment is given to the persona that has yet to answer, but is not listed as for it', () => {
    const say = roomOf(PAIR);
    for (const id of ['ben', 'cy', 'di']) say(id, 'hm');
    say('ana', 'Mina');
    for (const text of ['so', 'about yesterday'])
      expect(say('ana', text, { waiting: ['mina'] })).toMatchObject({
        toPersonas: [],
        answering: [{ personaId: 'mina', why: 'burst' }],
      });
  });

  test('people who talk to each other are left alone, whatever keywords they use', () => {
    const say = roomOf({ mina: { name: 'Mina', keywords: ['tulip'], talkativeness: 1 } });
    say('ben', 'hm');
    const verdicts = [
      say('ana', 'ben, did Mina sell you tulips?'),
      say('ben', 'tulips?'),
      say('ben', 'which tulips?', { after: 5 * MINUTE }),
      say('ana', 'everyone has tulips'),
    ];
    expect(verdicts.flatMap(({ answering, volunteers }) => [...answering, ...volunteers])).toEqual([]);
  });

  test("a persona's line draws in those it names, or the persona that it answers if it asks something", () => {
    const say = roomOf(PAIR);
    const answered = { toPersonas: ['theo'], toUsers: [] };
    expect(say('mina', 'I agree', { answered })).toMatchObject({ toPersonas: ['theo'], answering: [] });
    expect(reasons(say('mina', 'and you?', { answered }).answering)).toEqual(['theo question']);
    expect(say('mina', 'I am Mina. Ask Theo', { answered: { toPersonas: [], toUsers: ['ana'] } })).toMatchObject({
      toUsers: ['ana'],
      answering: [{ personaId: 'theo', why: 'name' }],
    });
  });
});

describe('a line for nobody', () => {
  const SEEDS = Array.from({ length: 200 }, (_, seed) => seed + 1);
  const firstVoices = (personas, talk) => SEEDS.map((seed) => talk(roomOf(personas, { seed })).volunteers[0]);
  const shareOf = (voices, id) => voices.filter((voice) => voice && (!id || voice.personaId === id)).length / 200;

  test('of a person alone is always taken up, more often by the more talkative', () => {
    const voices = firstVoices({ mina: { name: 'Mina', talkativeness: 1 }, theo: 'Theo' }, (say) => say('ana', 'hi'));
    expect(shareOf(voices)).toBe(1);
    expect(shareOf(voices, 'mina')).toBeGreaterThan(0.55);
    expect(shareOf(voices, 'theo')).toBeGreaterThan(0.2);
  });

  test('in a crowd is seldom taken up, however large the cast', () => {
    const cast = Object.fromEntries(SEEDS.slice(0, 50).map((number) => [`p${number}`, `Name${number}`]));
    const voices = firstVoices(cast, (say) => ['a1', 'a2', 'a3', 'a4', 'a5'].map((id) => say(id, 'nice day')).at(-1));
    expect(shareOf(voices)).toBeGreaterThan(0);
    expect(shareOf(voices)).toBeLessThan(0.1);
  });

  test('goes first to the persona with the most keywords in it', () => {
    const cast = {
      mina: { name: 'Mina', keywords: ['tulip', 'flower shop'] },
      theo: { name: 'Theo', keywords: ['Tulip', 'shop floor'] },
      ida: { name: 'Ida', talkativeness: 1 },
    };
    const { volunteers } = roomOf(cast)('ana', 'the flower shop has tulips');
    expect(reasons(volunteers)).toEqual(['mina keyword', 'theo keyword', 'ida talkative']);
  });
});

describe('whatever is said', () => {
  const ids = ['mina', 'theo', 'will', 'ida', 'jun'];
  const words = [...ids, 'ana', 'ben', 'Will', 'anyone', 'tulip', '?', ',', '@', '`', '지수야', '\ud800', '\n'];
  const anyId = fc.constantFrom(...ids, 'ana', 'ben', 'cy', 'di');
  const chats = fc.record({
    seed: fc.nat(),
    talkativeness: fc.array(fc.constantFrom(0, 0.1, 0.5, 1), { minLength: 1, maxLength: ids.length }),
    lines: fc.array(
      fc.record({
        from: anyId,
        text: fc.array(fc.constantFrom(...words), { maxLength: 4 }).map((picked) => picked.join(' ')),
        after: fc.constantFrom(0, MINUTE, HOUR),
        mentions: fc.oneof(fc.constant([]), fc.constant([]), fc.array(anyId, { maxLength: 2 })),
        replyTo: fc.oneof(fc.constant(null), fc.constant(null), fc.constantFrom(persona('gone'), persona('mina'))),
      }),
      { maxLength: 30, size: 'max' },
    ),
  });

  function replay({ seed, talkativeness, lines }, respond) {
    const cast = Object.fromEntries(
      talkativeness.map((each, at) => [ids[at], { name: ids[at], keywords: ['tulip'], talkativeness: each }]),
    );
    const say = roomOf(cast, { respond, seed });
    return lines.map(({ from, text, ...more }) => ({ from, cast, ...say(from, text, more) }));
  }
  const always = (check) => fc.assert(fc.property(chats, check), { seed: 22, numRuns: 100 });

  test.each(['natural', 'mentioned', 'all'])('in %s only other personas of the room are chosen, once each', (respond) =>
    always((chat) => {
      for (const { from, cast, toPersonas, answering, volunteers } of replay(chat, respond)) {
        const lists = [toPersonas, ...[answering, volunteers].map((list) => list.map(({ personaId }) => personaId))];
        for (const list of lists) expect(list).toEqual([...new Set(list)].filter((id) => id in cast && id !== from));
        if (!(from in cast)) expect(lists[1]).toEqual(expect.arrayContaining(toPersonas));
        if (respond === 'all' && !(from in cast)) expect(lists[1]).toEqual(Object.keys(cast));
      }
    }),
  );

  test('personas volunteer only for a line for nobody, and none unasked at a talkativeness of 0', () =>
    always((chat) => {
      for (const { cast, toPersonas, toUsers, answering, volunteers } of replay(chat, 'natural')) {
        if (toPersonas.length + toUsers.length > 0) expect(volunteers).toEqual([]);
        const unasked = volunteers.filter(({ personaId }) => personaId !== answering[0]?.personaId);
        expect(unasked.filter(({ personaId }) => cast[personaId].talkativeness === 0)).toEqual([]);
      }
    }));

  test('`manual` judges as `natural` does, and nobody answers', () =>
    always((chat) => {
      const silenced = replay(chat, 'natural').map((verdict) => ({ ...verdict, answering: [], volunteers: [] }));
      expect(replay(chat, 'manual')).toEqual(silenced);
    }));

  test('in `mentioned` only a mention, a name or a reply counts', () =>
    always((chat) => {
      for (const { toPersonas, answering, volunteers } of replay(chat, 'mentioned')) {
        const pointed = answering.filter(({ why }) => ['mention', 'name', 'reply'].includes(why));
        expect([pointed.map(({ personaId }) => personaId), volunteers]).toEqual([toPersonas, []]);
      }
    }));
});

test.each(['a ', 'ﷺ', '明', '`', '@a.', 'a\u0301'])('the longest line of %j is judged for the largest cast', (unit) => {
  const phrases = (length) => Array.from({ length }, (_, at) => `${'a '.repeat(29)}b${at}`);
  const given = { name: 'a '.repeat(100), nicknames: phrases(LIMITS.nicknames), keywords: phrases(LIMITS.keywords) };
  const cast = Object.fromEntries(
    Array.from({ length: 49 }, (_, at) => [`p${at}`, { ...given, name: `${given.name}c` }]),
  );
  const say = roomOf({ ...cast, mina: 'Mina' });
  expect(say('ana', unit.repeat(LIMITS.text / unit.length)).volunteers).toHaveLength(50);
  expect(say('ana', `Mina, ${unit.repeat(LIMITS.text / unit.length - 6)}`).toPersonas).toEqual(['mina']);
});
