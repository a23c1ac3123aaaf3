// All that the rules know of English. In other languages they go by position and punctuation alone.

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** A name that begins with one of these goes by its next word, as "Dr. Chen" and "The Innkeeper" do. */
export const TITLES = setOf(`the a an mr mrs ms miss mx dr doctor prof professor sir dame lady lord king queen prince
  princess captain aunt uncle father mother sister brother old young little big`);

export const MONTHS = setOf('april may june august');

/** These are names, or the first words of names, and also everyday words. */
export const EVERYDAY_WORDS = new Set([
  ...MONTHS,
  ...setOf(`will can mark bill pat sue rob bob jack drew grant chase chance frank art ray gene nick don chuck chip buck
    hope faith grace joy dawn eve summer autumn winter spring sunny sky star rain storm river lake brook stone wood
    rose lily iris ivy daisy violet holly hazel olive sage basil ginger pepper cherry honey candy penny amber ruby pearl
    crystal ash reed miles max rich guy hunter page lane angel echo shadow red blue green black white grey gray
    game story news team help support chat bot user admin test guest
    i you he she it we they me my the this that what who how why do is so no not yes ok okay oh hi hey well just and but`),
]);

/** These may stand before or between the names that a line opens with, as in "hey Mina and Theo". */
export const OPENING_WORDS = setOf(
  'hi hey hello yo oi oh ok okay so thanks thx sorry dear good morning night bye and or',
);

/** A month follows this, and a name seldom does. */
export const BEFORE_MONTH =
  /(?:\b(?:in|of|since|until|till|by|next|last|this|early|late|mid)|\d(?:st|nd|rd|th)?)[ -]$/i;

/** This follows a name that begins a sentence, and not the word that is spelled like it. */
export const AFTER_NAME = /^(?:'s\b| (?:and|or|&) \p{Lu}| (?:said|says|thinks|told|knows)\b)/u;

/** A line that begins so turns to the whole room, as "is anyone there?" and "hi everyone" do. */
export const OPEN_CALL = /^\W{0,9}(?:\w{1,12}\W{1,3}){0,2}(?:any(?:one|body)\b|every(?:one|body)(?! ?[\w']))/i;
