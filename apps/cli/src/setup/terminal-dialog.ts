import * as clack from '@clack/prompts';
import { KithError } from '@kith/contracts';
import { printable } from '../terminal.ts';
import type { Dialog } from './dialog.ts';

/** A longer list is searched by typing. */
const SHORT_LIST = 10;
const BAR_STEPS = 1000;

const stopped = (): KithError => new KithError('invalid_request', 'Setup was stopped, and no setting was changed.');

async function answered<T>(prompt: Promise<T | symbol>): Promise<T> {
  const answer = await prompt;
  if (typeof answer === 'symbol') throw stopped();
  return answer;
}

const required = (value: string | undefined): string | undefined => (value?.trim() ? undefined : 'Type or paste it.');

/** Clack ends the process with 0 on Ctrl-C during a spinner, which a script would take for success. */
function failOnExit(): void {
  process.exitCode = 1;
}

async function during<T>(indicator: clack.SpinnerResult, title: string, work: () => Promise<T>): Promise<T> {
  indicator.start(printable(title));
  process.once('exit', failOnExit);
  try {
    const result = await work();
    indicator.stop(printable(title));
    return result;
  } catch (error) {
    indicator.error(printable(title));
    throw error;
  } finally {
    process.off('exit', failOnExit);
  }
}

export function terminalDialog(): Dialog {
  clack.intro('Kith setup');
  return {
    interactive: true,
    say: (text) => clack.log.message(printable(text)),
    warn: (text) => clack.log.warn(printable(text)),
    async choose(message, choices) {
      const options = choices.map(({ label }, value) => ({ value, label: printable(label) }));
      const prompt = options.length > SHORT_LIST ? clack.autocomplete : clack.select;
      const chosen = choices[await answered<number>(prompt({ message, options, maxItems: SHORT_LIST }))];
      if (!chosen) throw stopped();
      return chosen.value;
    },
    async consent(question) {
      if (!(await answered(clack.confirm({ message: printable(question), initialValue: false })))) throw stopped();
    },
    text: async (message) => (await answered<string>(clack.text({ message, validate: required }))).trim(),
    secret: async (message) => (await answered<string>(clack.password({ message, validate: required }))).trim(),
    waiting: (title, work) => during(clack.spinner({ indicator: 'timer' }), title, work),
    progress(title, work) {
      const bar = clack.progress({ max: BAR_STEPS });
      let shown = 0;
      return during(bar, title, () =>
        work((share, note) => {
          const steps = Math.round(share * BAR_STEPS);
          bar.advance(steps - shown, note);
          shown = steps;
        }),
      );
    },
  };
}
