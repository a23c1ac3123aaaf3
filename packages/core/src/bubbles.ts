/** The most bubbles in one reply. Further ones are merged. */
export const MAX_BUBBLES = 6;

/** Stretches that are never cut: code, addresses, and whatever is in brackets (kaomoji too) or quotes. */
const WHOLE =
  /```[\s\S]*?(?:```|$)|`[^`\n]+`|(?:https?:\/\/|www\.)[^\s。！？]*[^\s.!?。！？]|[(（][^()（）\n]{0,300}[)）]|\[[^[\]\n]{0,300}\]|“[^“”\n]{0,500}”|‘[^‘’\n]{0,300}’|「[^「」\n]{0,500}」|『[^『』\n]{0,500}』|«[^«»\n]{0,500}»|[《〈【][^》〉】\n]{0,300}[》〉】]|(?<![\p{L}\p{N}])'\p{L}[^'\n]{0,300}'(?!\p{L})|\d{4}\. ?\d{1,2}\. ?\d{1,2}\. ?.|EE\. ?UU\. ?.|"[^"\n]{0,500}"|\*[^*\n]{1,300}\*/gu;

/** A line break, or a sentence's end with any emoji or kaomoji that trail it, before something that can start one. */
const BREAK =
  /\n\s*|(?:[.!?।؟](?:[^\p{L}\p{N}\n¿¡"“‘「『«*`#@$€£]{0,40})[ \t]|[。！？][^\p{L}\p{N}\n“‘「『«]{0,40})(?=[\p{L}\p{N}¿¡“‘「『«]|["*`#@$€£][\p{L}\p{N}])/gu;

/** Text that ends in one of these has a full stop that ends no sentence. */
const ABBREVIATION =
  /(?:(?<![\p{L}\p{N}'’])(?:mrs?|ms|dr|dra|prof|sra?|srta|jr|st|mt|vs|etc|approx|apt|ave|dept|inc|ltd|fig|mme|uds?|jan|feb|aug|sept?|oct|nov|dec|bzw|ca|[a-z]|(?:\p{L}\.)+\p{L})|^\s*\d{1,3}|\.|[^\p{L}\p{N}\p{Pe}\p{Pf}\p{Extended_Pictographic}"'%\p{M}])$/iu;

/** A bubble, with the white space that parted it from the one before. */
interface Piece {
  glue: string;
  text: string;
}

function cutPoints(text: string): number[] {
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

function piecesOf(message: string, split: boolean): Piece[] {
  const text = message.trim();
  const pieces: Piece[] = [];
  let glue = '\n';
  let from = 0;
  for (const cut of [...(split ? cutPoints(text) : []), text.length]) {
    const part = text.slice(from, cut);
    const kept = part.trimEnd();
    if (kept) pieces.push({ glue, text: kept });
    glue = part.slice(kept.length);
    from = cut;
  }
  return pieces;
}

export interface BubbleStyle {
  /** False keeps each of the model's messages as one bubble. */
  oneSentence: boolean;
  max: number;
}

/** Turns a model's messages into bubbles. No character but white space is lost, added or moved. */
export function toBubbles(messages: string[], style: BubbleStyle = { oneSentence: true, max: MAX_BUBBLES }): string[] {
  const pieces = messages.flatMap((message) => piecesOf(message, style.oneSentence));
  while (pieces.length > style.max) {
    const sizes = pieces.slice(1).map((piece, before) => piece.text.length + (pieces[before] as Piece).text.length);
    const at = sizes.reduce((best, size, index) => (size < (sizes[best] as number) ? index : best), 0);
    const [first, second] = pieces.slice(at, at + 2) as [Piece, Piece];
    pieces.splice(at, 2, { glue: first.glue, text: first.text + second.glue + second.text });
  }
  return pieces.map((piece) => piece.text);
}
