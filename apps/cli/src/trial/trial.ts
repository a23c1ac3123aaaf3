import type { Sample } from '@kith/brain';
import type { Config } from '@kith/contracts';
import { askStructured, configureModels, type FullAdapter, ModelError, type StructuredAdapter } from '@kith/models';
import type { Settings } from '@kith/runtime';

/** A model to try, and the settings that lead to it. */
export interface Subject extends Pick<Settings, 'config' | 'env'> {
  /** `provider/NAME`. */
  id: string;
  /**
   * A trial waits this long for one call. That is longer than the configured timeout, so that a slow model is measured.
   */
  trialTimeoutSeconds: number;
}

export interface Measured {
  /** `ms` is how long the last call took, and `outputTokens` is how much it wrote. */
  ms: number;
  outputTokens: number;
  /** The server turned the schema down, and Kith went on to a looser format. */
  schemaRefused: boolean;
}

export type Trial<Answer = unknown> = Measured & ({ value: Answer; error?: undefined } | { error: ModelError });

/** Splits `provider/NAME`. A name may contain slashes of its own. */
export function splitId(id: string): { provider: string; name: string } {
  const [provider = '', ...rest] = id.split('/');
  return { provider, name: rest.join('/') };
}

/** Says whether the server did its part, and the model's answer was of no use. */
export const isWeakAnswer = ({ code }: ModelError): boolean =>
  ['model_truncated', 'model_empty', 'model_invalid_output', 'model_refused'].includes(code);

/** Each trial gets a new adapter, since one that has met a refusal sends no more schemas. */
function adapterOf({ id, config, env, trialTimeoutSeconds }: Subject): FullAdapter {
  const { provider } = splitId(id);
  const providers: Config['providers'] = {
    ...config.providers,
    [provider]: { ...config.providers[provider], timeoutSeconds: trialTimeoutSeconds },
  };
  const [model] = configureModels({ ...config, providers }, env).chain('conversation', { conversation: id });
  return model?.adapter as FullAdapter;
}

/** Puts a task's real prompt and schema to a model. With `retry`, a bad answer is asked for again, as in a turn. */
export async function runTrial<Input, Answer>(
  subject: Subject,
  { task, input }: Sample<Input, Answer>,
  { retry }: { retry: boolean },
): Promise<Trial<Answer>> {
  const adapter = adapterOf(subject);
  const measured: Measured = { ms: 0, outputTokens: 0, schemaRefused: false };
  let latest: ReturnType<StructuredAdapter['generateObject']> | undefined;

  const onSchemaRefused = (): void => {
    measured.schemaRefused = true;
  };
  const generateObject: StructuredAdapter['generateObject'] = (request) => {
    // A second request gets the first outcome again, unless the first has shown that the model needs room to reason.
    if (latest && !retry && !adapter.limits?.thinks) return latest;
    const started = performance.now();
    latest = adapter.generateObject({ ...request, onSchemaRefused }).finally(() => {
      measured.ms = Math.round(performance.now() - started);
    });
    return latest;
  };
  try {
    const value = await askStructured(
      { model: adapter.model, generateObject },
      {
        ...task,
        messages: task.prompt(input),
        sampling: subject.config.sampling[task.purpose],
        clean: (answer) => task.clean?.(answer, input) ?? answer,
      },
      (usage) => {
        measured.outputTokens = usage.outputTokens;
      },
    );
    return { ...measured, value };
  } catch (error) {
    if (error instanceof ModelError) return { ...measured, error };
    throw error;
  }
}
