const started = performance.now();
let progressed = started;

export const figure = (value: number): string =>
  value.toLocaleString('en', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export const figures = (values: Record<string, number>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${figure(value)}`)
    .join(', ');

export function progress(what: string): void {
  progressed = performance.now();
  console.log(`  ${((progressed - started) / 1000).toFixed(0).padStart(4)} s  ${what}`);
}

export const msSinceProgress = (): number => performance.now() - progressed;

export interface Finding {
  measure: string;
  result: string;
  /** Absent for a figure that is only reported. */
  target?: { reach: string; met: boolean };
}

export function lineOf({ measure, result, target }: Finding): string {
  return `${measure}: ${result}${target ? ` [${target.met ? 'met' : 'MISSED'}: ${target.reach}]` : ''}`;
}
