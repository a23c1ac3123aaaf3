// A text message shows asterisks as they are. Emphasis loses its marks here, and a stage direction goes altogether.
import { outsideCode } from './stage.ts';

/** Asterisks count only in pairs that hug their words, which keeps `3*4*5`, `2 ** 3`, `f*ck` and `*their` intact. */
const STARRED =
  /(?<![\p{sc=Latin}\p{sc=Cyrillic}\p{N}*\\/)])(\*{1,3})(?=[\p{L}\p{N}"“'¿¡$])([^*\n]{1,300})(?<![\s(/])\1(?![\p{sc=Latin}\p{sc=Cyrillic}\p{N}*])( ?)/gu;

const GESTURE =
  /^(?:\w+ly )?(?:sigh|smil|laugh|giggl|chuckl|grin|smirk|wink|nod|shrug|blush|yawn|hug|wav|gasp|paus|frown|pout|cough|groan|whisper)(?:[dgn]?ing|e?s)\b/i;

/** Matches "wipes her hands" or "leaning on the counter": a verb in the third person, and then a small word. */
const DOING =
  /^(?:s?he )?(?!always|perhaps|sometimes|this|\w*thing|[wh]as|is|does|yes)\p{L}{2,}(?:[^s]s|ing) (?:her|his|their|you|the|an?|at|on|in|up|down|back|over|away)\b/iu;

/** Matches "rolls eyes" or "looks around": the same, with a word that stage directions use without an article. */
const TERSE =
  /^\p{L}{2,}[^s]s (?:eyes|eyebrows?|head|hands?|arms|chin|lips?|throat|coffee|tea|around|closer|forward)\b/iu;

/** Matches a title such as "Whispers of the Heart", which has a capital after its first word. */
const TITLE = /^\p{Lu}.* \p{Lu}\S*$/u;

/**
 * Says whether words between single asterisks are a stage direction. In doubt they are not, since "*do not* go" must
 * stay.
 */
function isDirection(words: string, before: string, after: string): boolean {
  const startsSentence = /(?:^|[\n.!?…。！？*]|\p{Extended_Pictographic}\p{M}?)\s*$/u.test(before);
  if (TITLE.test(words)) return false;
  if (GESTURE.test(words) && (startsSentence || !words.includes('ing'))) return true;
  return (DOING.test(words) || TERSE.test(words)) && (startsSentence || /^(?:$|\n)/.test(after));
}

function withoutAsterisks(prose: string): string {
  return prose.replace(STARRED, (found: string, stars: string, words: string, space: string, at: number) => {
    const before = prose.slice(Math.max(0, at - 8), at);
    const after = prose.slice(at + found.length, at + found.length + 2);
    return stars === '*' && isDirection(words, before, after) ? '' : words + space;
  });
}

const TAGGED = /<(b|i|em|strong|p|reply|response)>([^<>]{1,1000})<\/\1>/gi;

/** Removes HTML formatting tags. A text with any other tag is about HTML, and keeps all of its tags. */
function withoutTags(prose: string): string {
  const plain = prose.replace(TAGGED, '$2').replace(/(?<! )<br ?\/?>/gi, '\n');
  return /<\/?[a-z]/i.test(plain) ? prose : plain;
}

/** Brackets mark a stage direction only where a sentence starts. Elsewhere they explain the word before them. */
const BRACKETED = /(?<=^|[.!?] )[([]([\p{L} ]{1,40})[)\]] ?/gmu;

/** Single underscores are left unless they open a line with a stage direction, since names in code have them too. */
const UNDERSCORED = /^_([\p{L} ]{1,100})_(?!\w) ?/gmu;

/** Double marks are emphasis whatever they enclose. Underscores are left, for `__init__`. */
const DOUBLED = /(?<![\w*)])(\*\*|~~)(?=[^\s*])([^\n]{1,300}?)(?<=[^\s*])\1(?![\w*])/g;

/** Converts a reply to plain text. Code is left as it is. */
export function withoutMarkdown(text: string): string {
  return outsideCode(text, (prose) =>
    withoutAsterisks(withoutTags(prose).replace(DOUBLED, '$2'))
      .replace(/!?\[([^[\]\n]{1,200})\]\((https?:\/\/[^\s()]{1,500})\)/g, (_, words: string, url: string) =>
        words === url ? url : `${words} ${url}`,
      )
      .replace(BRACKETED, (found, words: string) => (GESTURE.test(words) ? '' : found))
      .replace(UNDERSCORED, (found, words: string) => (isDirection(words, '', '') ? '' : found))
      .replace(/^#{1,6} (?=\p{L})/gmu, '')
      .replace(/^\* (?=\p{L})/gmu, '- '),
  );
}
