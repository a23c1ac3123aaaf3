// Makes a text show on Discord as exactly its own characters.

/** Discord may strip such a character, and what stands around it could then become markup. */
const STRIPPED = /(?![\n\t])[\p{Cc}\p{Surrogate}\u202e]/gu;
/** Discord reads an address up to the next space or `<`, and a backslash in it would become part of it. */
const ADDRESS = /https?:\/\/[^\s<]+<?/;
/** These begin markup anywhere. `<` begins mentions, timestamps and custom emoji, and `:` an emoji's name or a link. */
const INLINE = /[\\*_~`|[<]|@(?=everyone|here)|:(?=[\w+-]+:|\/)/g;
/** These begin a heading, subtext, a quote or a list, at the start of a line. */
const LEADING = /(?<=^[^\S\n]*)[#>+-]|(?<=^[^\S\n]*\d+)\.(?=\s)/;
const MARKUP = new RegExp(`(${ADDRESS.source})|${INLINE.source}|${LEADING.source}`, 'gm');

/**
 * The result is at most twice as long. An address is left as it is, so that it still works as a link. One that Discord
 * would not take whole is escaped like other text, since the backslash of a `<` right after it would join it.
 */
export function escapeMarkup(text: string): string {
  return text.replace(STRIPPED, '').replace(MARKUP, (found, address: string | undefined) => {
    if (address === undefined) return `\\${found}`;
    const isWhole = /^https?:\/\/.+[^<.,:;"')\]][.,:;"')\]]*$/.test(address) && URL.canParse(address);
    return isWhole ? address : address.replace(INLINE, '\\$&');
  });
}
