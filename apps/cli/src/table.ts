import { oneLine } from './terminal.ts';

/** Formats rows as aligned columns under their keys, or returns `empty` if there are none. */
export function table(rows: Record<string, string | number | null | undefined>[], empty: string): string {
  if (!rows[0]) return empty;
  const heads = Object.keys(rows[0]).map((key) => key.toUpperCase());
  const lines = [
    heads,
    ...rows.map((row) => Object.values(row).map((cell) => oneLine(String(cell ?? '-').replace(/\s+/g, ' ')))),
  ];
  const widths = heads.map((_, column) => lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0));
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
