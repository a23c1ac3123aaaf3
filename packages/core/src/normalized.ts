/** The two half-width sound marks of Japanese are letters, but decompose into combining marks. */
const MARK = String.raw`[\p{M}\uff9e\uff9f]`;

/** No language needs more than 30 marks in a row, which is the limit of Unicode's stream-safe format. */
const LONG_RUN = new RegExp(`(?<!${MARK})(${MARK}{30})${MARK}+`, 'gu');

/**
 * Does what `String.normalize` does, in linear time. That method is quadratic in a run of combining marks, so long runs
 * are cut first.
 */
export function normalized(text: string, form: 'NFC' | 'NFD' | 'NFKC' | 'NFKD'): string {
  return text.replace(LONG_RUN, '$1').normalize(form);
}
