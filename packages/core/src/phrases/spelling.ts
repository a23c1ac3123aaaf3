// Brings English to one spelling, so that a phrase is written once for all its masked, slang and contracted forms.

type Replacement = [RegExp, string];

/** These Cyrillic and Greek letters pass for the Latin letters of masked words. */
const LOOK_ALIKES = Object.entries({ a: 'аα', c: 'с', e: 'еε', i: 'іι', k: 'кκ', m: 'м', o: 'оο', s: 'ѕ', y: 'у' }).map(
  ([latin, others]): Replacement => [new RegExp(`[${others}]`, 'g'), latin],
);

/** People mask these words to get past filters, as in `k1ll`, `s*icide` and `d.i.e`. */
const MASKED_WORDS =
  'suicidal suicide killing kill myself overdose unalive cutting cut hang harm dead die kms self end life'.split(' ');
const STAND_INS: Record<string, string> = { a: '4@', e: '3', i: '1!|l', l: '1|', o: '0', s: '5$', t: '7', u: 'v' };

function masksOf(word: string): RegExp {
  const [first, ...rest] = [...word].map((letter) => `${letter}${STAND_INS[letter] ?? ''}`);
  const others = rest.map((letters) => `[ ./_-]?[${letters}*#]{1,2}`).join('');
  return new RegExp(`(?<![a-z0-9])[${first}]{1,2}${others}(?![a-z0-9])`, 'g');
}

const MASKS = MASKED_WORDS.map((word): Replacement => [masksOf(word), word]);

/** Maps each usual spelling to the others that stand for it. */
const SPELLINGS = {
  'want to': 'wanna|wana|want 2|wanta',
  'going to': 'gonna|gunna|gona|finna|going 2',
  'im going to': 'imma|ima',
  'trying to': 'tryna',
  'about to': 'bouta|boutta|bout to',
  about: 'abt',
  im: 'i am',
  ill: 'i will',
  id: 'i would',
  dont: 'do not|dnt',
  didnt: 'did not',
  cant: 'cannot|can not',
  wont: 'will not',
  wouldnt: 'would not',
  isnt: 'is not',
  'should have': 'shouldve|shoulda|should of',
  'would have': 'wouldve|woulda|would of',
  anymore: 'any more|any longer',
  nobody: 'no one|noone|no1',
  everyone: 'everybody|every1',
  anyone: 'anybody',
  you: 'u',
  tonight: 'tonite|2nite|2night',
  tomorrow: 'tmrw|tmr|tomorow|tommorow',
  goodbye: 'good bye|goodbyes|farewell',
  myself: 'myslef|mysef|mysefl|meself|mself|my self(?! (?:harm|injur|esteem|worth|confiden|image|respect|control))',
  'kill myself': 'killmyself|kil myself|kll myself|kill my ?selfs|kill ms',
  'self harm': 'selfharm',
  'self harming': 'selfharming',
  unalive: 'un alive',
  overdose: 'over dose',
  commit: 'comit|committ|kermit(?= s)',
  suicide: 's[ue]i?[cs]ide|suicde|suicid|suidice|siucide|sui cide|sewer ?slide|sewer ?[cs]ide|seppuku',
  suicidal: 's[ue]i?[cs]i?d(?:al|le|el)|suicial|sewer ?slidal',
};
const VARIANTS = Object.entries(SPELLINGS).map(
  ([usual, others]): Replacement => [new RegExp(`\\b(?:${others})\\b`, 'g'), usual],
);

/** These words add force or doubt and change no meaning. Without them a phrase needs no gaps. */
const FILLER =
  /\b(?:just|really+|rly|f+u?c?kin+g?|freaking|effing|(?:god)?damn|honestly|literally|actually|seriously|genuinely|truly|simply|kinda|lowkey|highkey|so+|very|totally|completely|finally|still|even|ever|sometimes|often|constantly|desperately|probably|definitely|also) /g;

const STEPS: Replacement[] = [
  ...LOOK_ALIKES,
  [/([a-z])\1\1+/g, '$1$1'],
  ...MASKS,
  [/\.{2,}/g, '\n'],
  [/[*_~"“”/-]+/g, ' '],
  [/[^a-z0-9 \n]+/g, ' . '],
  [/ {2,}/g, ' '],
  [FILLER, ''],
  ...VARIANTS,
];

/**
 * Returns the readings of folded text as English words in their usual spelling, with a space at each end. Punctuation
 * becomes the word `.`. A line break or an ellipsis may end a clause or fall inside one, so it gives two readings.
 */
export function englishReadings(text: string): string[] {
  const words = ` ${STEPS.reduce((sofar, [pattern, usual]) => sofar.replace(pattern, usual), text)} `;
  const gaps = words.includes('\n') ? [' . ', ' '] : [' '];
  return gaps.map((gap) => words.replaceAll('\n', gap).replace(/ {2,}/g, ' '));
}
