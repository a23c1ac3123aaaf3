const graphemes = new Intl.Segmenter(undefined, { granularity: 'grapheme' });

/** Finds where to cut a text: between lines if it can, else between words, else between graphemes. */
function cutIn(text: string, max: number): number {
  const head = text.slice(0, max + 1);
  const gap = [head.lastIndexOf('\n'), head.lastIndexOf(' ')].find((at) => at > max / 2);
  const whole = graphemes.segment(text.slice(0, max + 2)).containing(max)?.index;
  return gap ?? (whole || max - Number((text.codePointAt(max - 1) ?? 0) > 0xffff));
}

/** Splits a text into parts of at most `max` UTF-16 units. Only white space at a cut is lost. */
export function split(text: string, max: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > max) {
    const at = cutIn(rest, max);
    parts.push(rest.slice(0, at));
    rest = rest.slice(at).replace(/^[ \n]/, '');
  }
  return [...parts, rest].filter((part) => part.trim() !== '');
}
