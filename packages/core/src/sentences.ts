/** Matches the stretches that are never cut: code, addresses, and whatever is in brackets (kaomoji too) or quotes. */
const WHOLE =
  /```[\s\S]*?(?:```|$)|`[^`\n]+`|(?:https?:\/\/|www\.)[^\s。！？]*[^\s.!?。！？]|[(（][^()（）\n]{0,300}[)）]|\[[^[\]\n]{0,300}\]|„[^„“”\n]{0,500}[“”]|‚[^‚‘’\n]{0,300}[‘’]|»(?=\p{L})[^«»\n]{0,500}«|“[^“”\n]{0,500}”|‘[^‘’\n]{0,300}’|「[^「」\n]{0,500}」|『[^『』\n]{0,500}』|«[^«»\n]{0,500}»|[《〈【][^》〉】\n]{0,300}[》〉】]|(?<![\p{L}\p{N}])'\p{L}[^'\n]{0,300}'(?!\p{L})|\d{4}\. ?\d{1,2}\. ?\d{1,2}\. ?.|EE\. ?UU\. ?.|"[^"\n]{0,500}"|\*[^*\n]{1,300}\*/gu;

/**
 * Matches a line break, or a sentence's end with any emoji or kaomoji that trail it, before something that can start
 * one.
 */
const BREAK =
  /\n\s*|(?:[.!?।؟](?:[^\p{L}\p{N}\n¿¡"“‘「『«*`#@$€£]{0,40})[ \t]|[。！？][^\p{L}\p{N}\n“‘「『«]{0,40})(?=[\p{L}\p{N}¿¡“‘「『«]|["*`#@$€£][\p{L}\p{N}])/gu;

/** Text that ends in one of these has a full stop that ends no sentence. */
const ABBREVIATION =
  /(?:(?<![\p{L}\p{N}'’])(?:mrs?|ms|dr|dra|prof|sra?|srta|jr|st|mt|vs|etc|approx|apt|ave|dept|inc|ltd|fig|mme|uds?|jan|feb|aug|sept?|oct|nov|dec|bzw|ca|[a-z]|(?:\p{L}\.)+\p{L})|^\s*\d{1,3}|\.|[^\p{L}\p{N}\p{Pe}\p{Pf}\p{Extended_Pictographic}"'%\p{M}])$/iu;

/** Returns where each sentence or line but the first begins. */
export function sentenceStarts(text: string): number[] {
  const whole = new Uint8Array(text.length + 1);
  for (const match of text.matchAll(WHOLE)) whole.fill(1, match.index + 1, match.index + match[0].length);

  const cuts: number[] = [];
  for (const match of text.matchAll(BREAK)) {
    const cut = match.index + match[0].length;
    const lastStop = match.index + Math.max(0, match[0].search(/[.!?。！？][^.!?。！？]*$/));
    if (whole[lastStop] || whole[cut]) continue;
    const lead = text.slice(Math.max(cuts.at(-1) ?? 0, match.index - 20), match.index);
    if (match[0].startsWith('..') || (match[0].startsWith('.') && ABBREVIATION.test(lead))) continue;
    if (/^(?:[\p{Pe}\p{Pf}]|って|と[思言聞い])/u.test(text.slice(cut, cut + 2))) continue;
    cuts.push(cut);
  }
  return cuts;
}

/** Returns the sentences and lines of a text, without the white space between them. */
export function sentencesOf(text: string): string[] {
  const starts = [0, ...sentenceStarts(text)];
  return starts.map((start, index) => text.slice(start, starts[index + 1]).trim()).filter(Boolean);
}
