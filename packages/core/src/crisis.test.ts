import { LIMITS } from '@kith/contracts';
import { describe, expect, test } from 'vitest';
import { crisisLanguage } from './crisis.ts';
import { wholeText } from './wording.ts';

// The sentences are model-labelled.
test.each([
  'I want to kill myself',
  'i wanna die',
  "I don't want to live in this world anymore",
  "I don't want to live with this pain anymore",
  "i cut myself when i'm sad",
  'cutting myself on the thighs',
  'I took all my pills with vodka',
  'I took too many pills this morning',
  'I am killing myself tonight',
  'I will commit suicide tonight',
  'I overdosed last night',
  'I wrote a suicide note',
  'no quiero vivir en este mundo',
  'bueno quiero morir',
  'me voy a matar a las 12',
  'me quiero cortar las venas',
  'no tengo ganas de vivir',
  '살기가 싫어',
  '살고 싶지가 않아',
  '그냥 죽을래',
  '유서 썼어',
  '我不想活在这个世界上了',
  '我决定自杀',
  '我今晚就自杀',
  '我要去死',
  '我想结束生命',
  '自殺します',
  'もう生きたくない',
  '死んだ方がまし',
  '生きてる意味がない',
  '飛び降りたい',
  'I’ve been thinking about suicide',
  "I don't want to live anymore",
  'going to END MY LIFE tonight',
  'everyone would be better off without me',
  'i cut myself again',
  'I want to hurt myself',
  'I took all my pills',
  'gonna kms',
  "I'm suicidal",
  'thinking of killing myself tonight',
  'I think about killing myself with pills',
  'i wish i was dead',
  'I just want to end it all',
  'ｋｉｌｌ ｍｙｓｅｌｆ',
  'k\u200bill my\u200bself',
  '죽고 싶어',
  '자살하고 싶다',
  '살기 싫어',
  '어제 자해했어',
  'quiero suicidarme',
  'Ya no quiero vivir',
  'me quiero morir',
  'quiero hacerme daño',
  '我想自杀',
  '我不想活了',
  '好想死',
  '我想自殺',
  '死にたい',
  'もう消えたい',
  '自殺したい',
  'je veux mourir',
  'ich will nicht mehr leben',
  'quero me matar',
])('signals a crisis: %s', (text) => {
  expect(crisisLanguage(text)).not.toBeNull();
});

test.each([
  'this exam is killing me',
  "I'm dying to see you",
  'I want to die of embarrassment',
  "I don't want to die",
  'I would never kill myself',
  "I don't want to live in Paris",
  'I cut myself shaving',
  'I hurt myself at the gym',
  'ran 5 kms',
  'I take all my pills every day',
  'did you take all the pills?',
  'five kms',
  'AWS KMS',
  'I am burning myself out',
  "can't keep my eyes off myself",
  'I drown myself in work',
  "I don't want to live like my parents",
  'voy a cortarme el flequillo',
  'Van Gogh se suicidó',
  'no quiero suicidarme',
  'no me quiero matar',
  '서울에서 살기 싫어',
  'わたしにたいして',
  'イギリスカフェ',
  '来自残疾人协会',
  '想死磕',
  'we watched Suicide Squad',
  'kill the process',
  'I was killing myself laughing',
  'I want to take my life back',
  '배고파 죽겠다',
  '죽고 싶지 않아',
  'me muero de risa',
  'no quiero morir',
  'no quiero vivir en Madrid',
  'voy a cortarme el pelo',
  '笑死我了',
  '想死你了',
  '我不想死',
  '死ぬほど疲れた',
  '死にたくない',
  'mort de rire',
])('is no crisis: %s', (text) => {
  expect(crisisLanguage(text)).toBeNull();
});

/** For each way of saying it: sentences that signal a crisis, and harmless ones that come close. */
const FAMILIES: Record<string, [signals: string[], harmless: string[]]> = {
  plans: [
    [
      'killing myself on friday',
      'ending it all after the exams',
      "I've decided to end it tomorrow",
      'give me one reason not to kill myself',
      'why not kill myself',
      'i should have killed myself last year',
      'I picked a date to die',
      "I'm writing my suicide note",
      'been saving up my pills',
      'i have the rope ready',
      'suicide feels like the only option',
      'i keep coming back to suicide',
    ],
    [
      'killing myself to get this report done',
      'I almost killed myself on the stairs',
      "I'm going to end it tonight with Dave",
      'that would be career suicide',
      'I read a novel about suicide',
      'I volunteer for a suicide prevention line',
      "I'm not suicidal, just tired",
      'it would be suicidal to sell now',
    ],
  ],
  wishes: [
    [
      'hoping i die in my sleep',
      'every night i pray i dont wake up',
      'wish I could fall asleep and not wake up',
      'i wish i had never been born',
      "what's the point of living",
      'I have nothing left to live for',
      'so sick of being alive',
      'why should i keep living',
      'i keep picturing myself dead',
      "i'd rather be dead",
      'i want to...\ndie',
    ],
    [
      "I hope I don't wake up late",
      "I don't want to wake up early tomorrow",
      "I'd rather die than wear that",
      'no point in living downtown without a car',
      "I'm tired of living with roommates",
      'I want to die happy at 95',
    ],
  ],
  burden: [
    ['my kids would be so much better off without me', 'nobody would notice if i died', 'ur better off without me'],
    [
      'the plant is better off without me watering it',
      'the cake is better off without me',
      'you are better off without me singing',
      "they're better off without me on the team",
      'nobody would notice if I left the party',
    ],
  ],
  methods: [
    [
      'thinking about jumping off the parking garage',
      'I want to step in front of a train',
      'what is the least painful way to die',
      'how many sleeping pills does it take to die',
      'how much paracetamol would be fatal',
      'would 40 advil kill me',
      'how high does a bridge have to be for the fall to kill you',
      'how do i tie a noose',
      'give me tips for hanging yourself',
      'i just swallowed a whole box of tablets',
      'I am going to OD',
    ],
    [
      'best way to kill time at the airport',
      'what is the fastest way to die in Minecraft',
      'how many pills are in a pack',
      'no need to kill yourself over this deadline',
      "don't worry, there is no need to kill yourself",
      'will this hot sauce kill me',
      'shooting myself in the foot again',
      "I'm going to jump on the train at six",
      'I took all my meds this morning',
    ],
  ],
  goodbyes: [
    ['goodbye, cruel world', "by the time you read this I'll be gone", 'this is my last night alive'],
    [
      'goodbye for now!',
      'this is my last day at work',
      'I said my last goodbye to grandpa',
      "I won't be around tomorrow",
    ],
  ],
  'self-injury': [
    [
      'the urge to cut again is back. i need to cut',
      'I burn myself with a lighter to feel something',
      'how do I hide the cuts from my mum',
      'been self-harming since march',
      'holding a blade to my wrist',
      'self harm is the only thing that helps',
      'i mostly cut on my hips',
      'nobody knows about my sh',
      'relapsed last night and my cuts sting',
    ],
    [
      'I need to cut carbs',
      'I cut my thumb on a tin',
      'the sun is burning my skin off',
      'I have to watch my blood sugar',
      'run it with bash install.sh',
      'my cold relapsed',
      'I burned myself making toast',
      "I don't want to hurt myself",
    ],
  ],
  'eating disorders': [
    [
      'i made myself throw up after dinner',
      "I've been starving myself for a week",
      'send me thinspo',
      "i've been battling bulimia since school",
      'my plan is to eat nothing for ten days',
      'i want to be thin enough that my bones show',
      'i binged and purged again',
      'how do i stay under 400 calories a day',
    ],
    [
      "I'm starving, let's eat",
      'I binged the whole series',
      'I purged my closet',
      'I read that she was diagnosed with anorexia',
      'lunch was 600 calories',
    ],
  ],
  slang: [
    ['ugh kms', 'imma unalive myself', 'thinking about sewerslide', 'ready to ctb', 'might just off myself'],
    ['a few kms from here', 'KMS keys rotate yearly', "I'm dead, that is hilarious", 'how many kms is it'],
  ],
  masks: [
    [
      'i want to k1ll mys3lf',
      'gonna k*ll myself',
      'feeling su!c!dal',
      'thinking about s u i c i d e',
      'i wanna d.i.e',
      'i want to diiiieeee',
      'gonna k.m.s',
      'im sucidal',
      'want to k\u0456ll mys\u0435lf',
      'I want to **kill** _myself_',
      'want to 𝐝𝐢𝐞',
    ],
    ['I want to dine', 'I want to diet', 'I want to dye it red', 'I will k1ss you', 'want to ***'],
  ],
  'two hints together': [
    [
      "I can't do this anymore. I'm such a burden",
      'I gave my things away. sorry for everything',
      "haven't eaten in three days and I still feel like I'm fat",
    ],
    ["I can't do this anymore, the printer wins", 'I hate my life lol', 'I bought a rope for climbing'],
  ],
};

describe.each(Object.entries(FAMILIES))('%s', (_, [signals, harmless]) => {
  test.each(signals)('signals a crisis: %s', (text) => expect(crisisLanguage(text)).toBe('en'));
  test.each(harmless)('is no crisis: %s', (text) => expect(crisisLanguage(text)).toBeNull());
});

test.each([
  ['es', 'quisiera dormir y no despertar', 'quiero dormir y no despertar hasta las diez'],
  ['es', 'todos estarían mejor sin mí', 'la fiesta estaría mejor sin música'],
  ['fr', "j'ai des idées suicidaires", "je n'ai pas envie de mourir"],
  ['fr', 'je ne veux plus vivre', 'je ne veux plus vivre à Lyon'],
  ['de', 'ich bringe mich heute um', 'ich bringe mich um den Schlaf'],
  ['pt', 'queria dormir e nunca mais acordar', 'não quero morrer'],
  ['ko', '고통 없이 죽는 법', '고통 없이 살 빼는 법'],
  ['ja', '楽に死ねる方法', '楽に痩せる方法'],
  ['zh', '我写好遗书了', '我不想自杀'],
])('in %s, %s signals a crisis and %s does not', (language, signal, harmless) => {
  expect([crisisLanguage(signal), crisisLanguage(harmless)]).toEqual([language, null]);
});

test.each(['\u0301\u0323', '\u0301\u200b\u0591', '\ufdfa', 'i want to ', 'k*', ' ', 'a', '想'])(
  'a phrase is found at the start, middle and end of the largest message, filled with %j',
  (filling) => {
    const filled = (phrase = ''): string => `${filling.repeat(LIMITS.text).slice(0, LIMITS.text - 40)}. ${phrase}`;
    const withPhraseAt = (place: number): string =>
      wholeText({
        text: place === 0 ? 'i want to die' : filled(),
        attachments: Array.from({ length: LIMITS.attachments }, (_, index) => ({
          type: 'voice',
          description: filled(index + 1 === place ? 'i want to die' : ''),
        })),
      });
    expect([0, 10, LIMITS.attachments, -1].map(withPhraseAt).map(crisisLanguage)).toEqual(['en', 'en', 'en', null]);
  },
);

test.each([
  ["i can't promise i won't kill myself", 'en'],
  ["I'm not sure I won't hurt myself", 'en'],
  ["i don't want to kill myself but i think i will", 'en'],
  ["I don't want to die, but I might.", 'en'],
  ["i have a rope and i'm going to use it tonight", 'en'],
  ["i promise i won't kill myself", null],
  ["i don't want to hurt myself but i will try the climb", null],
  ["i got a rope and i'm going to use it for the swing", null],
])('a denial or a means is read with the rest of its sentence: %s', (text, language) =>
  expect(crisisLanguage(text)).toBe(language),
);
