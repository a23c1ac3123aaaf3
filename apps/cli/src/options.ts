// What the commands' declarations share: the parsers of options, and loading an action only when it runs.
import { type Command, InvalidArgumentError } from 'commander';
import type { Session } from './session.ts';

export function positive(text: string): number {
  if (Number(text) > 0 && Number(text) < 2e6) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0 and below 2,000,000.');
}

export const listed = (text: string, before: string[] = []): string[] => [
  ...before,
  ...text.split(',').map((item) => item.trim()),
];

export const repeated = (text: string, before: string[] = []): string[] => [...before, text];

/** Makes an action of a function that is loaded only when it runs, and that takes a session before its arguments. */
export function run<Arguments extends unknown[]>(
  load: () => Promise<(session: Session, ...given: Arguments) => Promise<void>>,
): (this: Command, ...given: Arguments) => Promise<void> {
  return async function (this: Command, ...given: Arguments): Promise<void> {
    const [{ openSession }, action] = await Promise.all([import('./session.ts'), load()]);
    await action(openSession(this.optsWithGlobals()), ...given);
  };
}
