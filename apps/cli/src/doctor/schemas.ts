import type { Sample } from '@kith/brain';
import type { ModelError } from '@kith/models';
import { printable } from '../terminal.ts';
import { isWeakAnswer, runTrial, type Subject, type Trial } from '../trial/trial.ts';
import { type Finding, failed, passed, type Verdict, warned } from './finding.ts';

export type SchemaTrial = Trial & { name: string };

const nameOf = ({ task, label }: Sample): string => label ?? task.name;

/** Says whether every further call would fail the same way, whatever its schema. */
const endsTrials = ({ code, message }: ModelError): boolean =>
  ['model_auth', 'model_quota', 'model_not_found', 'model_timeout'].includes(code) ||
  message.startsWith('Cannot reach');

/** Sends the samples one at a time, and shows each on stderr, since a model on a CPU takes minutes. */
export async function trySchemas(subject: Subject, samples: Sample[]): Promise<SchemaTrial[]> {
  const trials: SchemaTrial[] = [];
  for (const [index, sample] of samples.entries()) {
    const name = nameOf(sample);
    console.error(printable(`        trying ${subject.id} on ${name} (${index + 1} of ${samples.length})...`));
    const trial = await runTrial(subject, sample, { retry: false });
    trials.push({ ...trial, name });
    if (trial.error && endsTrials(trial.error)) break;
  }
  return trials;
}

const wasAnswered = ({ error }: Trial): boolean => !error || isWeakAnswer(error);

function judge(trial: Trial, { takesSchemas }: { takesSchemas: boolean }): Verdict {
  if (trial.error && !wasAnswered(trial)) return failed(trial.error.message);
  if (trial.schemaRefused && takesSchemas)
    return failed('The server refuses this schema though it takes others. Update the server, and see its log.');
  return trial.error ? warned(trial.error.message) : passed(`answers in ${trial.ms} ms`);
}

/** Names the schemas that share a fault together. */
function faultsOf(schemas: Finding[]): string {
  const namesOf = (detail: string): string[] =>
    schemas.flatMap((schema) => (schema.detail === detail ? schema.name : []));
  const details = [...new Set(schemas.map(({ detail }) => detail))];
  return details.map((detail) => `[${namesOf(detail).join(', ')}] ${detail}`).join(' ');
}

/** Sums up a model's trials. `planned` is how many there would have been, had none ended them. */
export function judgeSchemas(trials: SchemaTrial[], planned: number): Omit<Finding, 'name'> {
  // A server that takes no schema at all is one that Kith serves by JSON mode or by the prompt.
  const takesSchemas = trials.some((trial) => wasAnswered(trial) && !trial.schemaRefused);
  const schemas = trials.map((trial) => ({ name: trial.name, ...judge(trial, { takesSchemas }), ms: trial.ms }));
  const failures = schemas.filter(({ ok }) => !ok);
  const warnings = schemas.filter(({ warning }) => warning);
  const untried = planned > trials.length ? ` Schemas not tried after that: ${planned - trials.length}.` : '';
  if (failures.length > 0) return { ...failed(`${faultsOf(failures)}${untried}`), schemas };

  const usable = `${schemas.length - warnings.length} of ${schemas.length} schemas got a usable answer`;
  const summary = `answers in ${trials[0]?.ms} ms. ${usable}${takesSchemas ? '' : ', though the server enforces none'}`;
  if (warnings.length === 0) return { ...passed(summary), schemas };
  const advice = 'Kith asks once more after such an answer. If that is common, choose a larger model';
  return { ...warned(`${summary}. ${faultsOf(warnings)} ${advice}`), schemas };
}
