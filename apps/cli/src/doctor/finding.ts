/** A verdict is the outcome of one check. A warning is `ok`, and does not change the exit code. */
export interface Verdict {
  ok: boolean;
  warning: boolean;
  detail: string;
}

export interface Finding extends Verdict {
  name: string;
  /** A text model's finding has a verdict for each schema that the model was sent. */
  schemas?: (Verdict & { name: string; ms: number })[];
}

export const passed = (detail: string): Verdict => ({ ok: true, warning: false, detail });
export const warned = (detail: string): Verdict => ({ ok: true, warning: true, detail });
export const failed = (detail: string): Verdict => ({ ok: false, warning: false, detail });

/** Returns the verdict of a check that says what it found, or throws. */
export const verdictOf = (check: Promise<string>): Promise<Verdict> =>
  check.then(passed, (error: Error) => failed(error.message));
