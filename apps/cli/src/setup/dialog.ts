import { KithError } from '@kith/contracts';
import { printable } from '../terminal.ts';

export interface Choice<T> {
  value: T;
  label: string;
  /** The flags that make this choice without a terminal. */
  flags: string;
}

/** Shows how far some work is, from 0 to 1. */
export type Advance = (share: number, note: string) => void;

/**
 * Setup talks to its user through a dialog. Each question comes with `otherwise`, which says how to answer it without a
 * terminal.
 */
export interface Dialog {
  interactive: boolean;
  say(text: string): void;
  warn(text: string): void;
  choose<T>(question: string, choices: Choice<T>[]): Promise<T>;
  /** Resolves on a yes, and ends setup on a no. */
  consent(question: string, otherwise: string): Promise<void>;
  text(question: string, otherwise: string): Promise<string>;
  secret(question: string, otherwise: string): Promise<string>;
  waiting<T>(title: string, work: () => Promise<T>): Promise<T>;
  progress(title: string, work: (advance: Advance) => Promise<void>): Promise<void>;
}

const toStderr = (text: string): void => console.error(printable(text));

const refuse = (question: string, otherwise: string): Promise<never> =>
  Promise.reject(new KithError('invalid_request', `${question} ${otherwise}`));

/**
 * Creates the dialog for use without a terminal, where a question ends setup and names the flag that answers it. With
 * `json`, it prints nothing on stdout.
 */
export function scriptDialog({ json }: { json: boolean }): Dialog {
  return {
    interactive: false,
    say: (text) => (json ? toStderr(text) : console.log(printable(text))),
    warn: (text) => toStderr(`Warning: ${text}`),
    choose(question, choices) {
      const lines = choices.map(({ flags, label }) =>
        flags.endsWith(label) ? `  ${flags}` : `  ${flags}  (${label})`,
      );
      return refuse(question, ['Run setup again with one of:', ...lines].join('\n'));
    },
    consent: refuse,
    text: refuse,
    secret: refuse,
    waiting(title, work) {
      toStderr(`${title}...`);
      return work();
    },
    progress(title, work) {
      toStderr(`${title}...`);
      let shown = -1;
      return work((share, note) => {
        const tenths = Math.floor(share * 10);
        if (tenths !== shown) toStderr(`  [${'#'.repeat(tenths).padEnd(10)}] ${note}`);
        shown = tenths;
      });
    },
  };
}
