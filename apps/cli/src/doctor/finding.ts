/** How one check came out. A warning is `ok`, and leaves the exit code alone. */
export interface Verdict {
  ok: boolean;
  warning: boolean;
  detail: string;
}

export interface Finding extends Verdict {
  name: string;
  /** For a text model, each schema that it was sent. */
  schemas?: (Verdict & { name: string; ms: number })[];
}

export const passed = (detail: string): Verdict => ({ ok: true, warning: false, detail });
export const warned = (detail: string): Verdict => ({ ok: true, warning: true, detail });
export const failed = (detail: string): Verdict => ({ ok: false, warning: false, detail });

/** The verdict of a check that says what it found, or throws. */
export const verdictOf = (check: Promise<string>): Promise<Verdict> =>
  check.then(passed, (error: Error) => failed(error.message));
