/** Cuts a text to at most `most` code points. `mark` ends one that was cut. */
export function clip(text: string, most: number, mark = '…'): string {
  const points = [...text.slice(0, 2 * most + 2)];
  return points.length <= most ? text : points.slice(0, most - mark.length).join('') + mark;
}
