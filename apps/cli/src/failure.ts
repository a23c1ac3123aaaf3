import { CommanderError } from 'commander';
import { printable, printableJson } from './terminal.ts';

const EXIT = { failed: 1, usage: 2, unreachable: 3 };

/** Prints an error on stderr, and returns the exit code. */
export function report(error: unknown, { json }: { json: boolean }): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  // Errors are matched by name, since importing their classes would load their packages even for --help.
  if (!(error instanceof Error) || !/^(Kith|KithApi|Model)Error$/.test(error.name)) {
    console.error(error);
    return EXIT.failed;
  }
  const { code, errors, status }: Error & { code?: string; errors?: unknown; status?: number } = error;
  console.error(json ? printableJson({ code, detail: error.message, errors }) : printable(`kith: ${error.message}`));
  return status === 0 ? EXIT.unreachable : EXIT.failed;
}
