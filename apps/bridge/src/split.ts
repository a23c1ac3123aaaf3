const graphemes = new Intl.Segmenter(undefined, { granularity: 'grapheme' });

/** Between lines if it can, else between words, else between characters as a reader sees them. */
function cutIn(text: string, most: number): number {
  const head = text.slice(0, most + 1);
  const gap = [head.lastIndexOf('\n'), head.lastIndexOf(' ')].find((at) => at > most / 2);
  const whole = graphemes.segment(text.slice(0, most + 2)).containing(most)?.index;
  return gap ?? (whole || most - Number((text.codePointAt(most - 1) ?? 0) > 0xffff));
}

/** The text in parts of at most `most` UTF-16 units. Only white space at a cut is lost. */
export function split(text: string, most: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > most) {
    const at = cutIn(rest, most);
    parts.push(rest.slice(0, at));
    rest = rest.slice(at).replace(/^[ \n]/, '');
  }
  return [...parts, rest].filter((part) => part.trim() !== '');
}
