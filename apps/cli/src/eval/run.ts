import type { UsageRow } from '@kith/contracts';
import * as engine from '@kith/engine';
import type { Settings } from '@kith/runtime';
import { forSandbox, openSandbox } from '../sandbox.ts';
import { oneLine } from '../terminal.ts';
import { hasChecks, missesOf } from './checks.ts';
import type { Contender } from './contenders.ts';
import { type Exchange, middayOf, type Outcome, play } from './play.ts';
import type { Played, Suite } from './suite.ts';
import { measureTexting, type Texting } from './texting.ts';

export interface Result {
  name?: string;
  group: string;
  question: string;
  reply: string;
  passed: boolean;
  misses: string[];
}

/** A run is what one contender did. `--json` prints it as it is. */
export interface Run {
  label: string;
  model: string | undefined;
  /** The score is a percentage, or null if no scenario has a check. */
  score: number | null;
  passed: number;
  results: Result[];
  leftOut: string[];
  texting: Texting | null;
  /** The exchanges that `texting` is measured on. */
  sample: { text: string; bubbles: string[]; failure: string | null }[];
  usage: UsageRow | undefined;
}

function resultOf(scenario: Played, { exchanges, state }: Outcome): Result {
  const { text, said, failure } = exchanges.at(-1) as Exchange;
  const texts = said.map((message) => message.text);
  const misses = failure ? ['the turn failed'] : missesOf(scenario, texts.join(scenario.joiner), state);
  return {
    name: scenario.name,
    group: scenario.group,
    question: text,
    reply: failure ? `(failed: ${failure})` : texts.join(' / '),
    passed: misses.length === 0,
    misses,
  };
}

/** The answer to a question with a check is a poor sample of texting, and a notice is not the persona's own text. */
function sampleOf(scenario: Played, { exchanges }: Outcome): Run['sample'] {
  return (hasChecks(scenario) ? exchanges.slice(0, scenario.chat.length) : exchanges).map(
    ({ text, said, failure }) => ({
      text,
      bubbles: failure ? [] : said.filter(({ author }) => author === 'persona').map((message) => message.text),
      failure,
    }),
  );
}

const note = (text: string): void => console.error(oneLine(text));

/** Plays the suite with one contender, in a sandbox of its own. */
export async function runSuite(settings: Settings, { label, file, warnings }: Contender, suite: Suite): Promise<Run> {
  const kith = await openSandbox(settings, middayOf(0, file.timezone));
  try {
    const { value: persona } = await engine.importPersona(kith, forSandbox({ file, picture: null, warnings }));
    for (const warning of persona.warnings) note(`${label}: ${warning}`);
    const results: Result[] = [];
    const sample: Run['sample'] = [];
    for (const [index, scenario] of suite.scenarios.entries()) {
      note(`${index + 1} of ${suite.scenarios.length}: ${scenario.name ?? scenario.question ?? scenario.chat[0]}`);
      const outcome = await play(kith, persona, scenario, index);
      if (hasChecks(scenario)) results.push(resultOf(scenario, outcome));
      sample.push(...sampleOf(scenario, outcome));
    }
    const { failure } = await engine.getPersona(kith, persona.id);
    if (failure) note(`${label}: It answered from its seed alone, since preparing failed: ${failure}`);

    const passed = results.filter((result) => result.passed).length;
    return {
      label,
      model: settings.models.chain('conversation', file.models)[0]?.id,
      score: results.length > 0 ? Math.round((100 * passed) / results.length) : null,
      passed,
      results,
      leftOut: suite.leftOut,
      texting: measureTexting(sample.map(({ bubbles }) => bubbles)),
      sample,
      usage: (await engine.listUsage(kith, { groupBy: [], limit: 1 })).data[0],
    };
  } finally {
    await kith.db.close();
  }
}
