const STOP_WORDS = new Set(
  `a about am an and any are as at be been but by can could did do does for from had has have he her him his how i if in is it
   its just me my no not of on or our she so that the their them they this to too u us was we were what when where which who
   why will with would you your s t ll re ve d m`.split(/\s+/),
);

/** Scripts whose words are not parted by spaces, or carry particles. They are matched by characters and pairs. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]+/gu;

function gramsOf(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, before) => characters[before] + character);
  return [...pairs, ...characters.filter((character) => /\p{Script=Han}/u.test(character) || characters.length === 1)];
}

/** The distinct search terms of a text, with case, Latin accents and English plurals folded. */
export function termsOf(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
  const words = (folded.replace(UNSPACED, ' ').match(/[\p{L}\p{N}\p{M}]+/gu) ?? [])
    .filter((word) => !STOP_WORDS.has(word) && word.length <= 40)
    .map((word) => word.replace(/(?<=[a-z]{2}[^s])s$/, ''));
  return [...new Set([...words, ...(folded.match(UNSPACED) ?? []).flatMap(gramsOf)])];
}
