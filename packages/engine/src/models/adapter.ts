// What every call of an adapter for other work than writing has in common.
import { type Adapter, type FullAdapter, ModelError, type ModerationAdapter, type Usage } from '@kith/models';
import type { Attempt } from './call.ts';

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 };

type Methods = FullAdapter & Required<ModerationAdapter>;

/** Gives the attempt's adapter if it has a method. `work` says in the error what the method does. */
export function adapterWith<Name extends keyof Methods>(
  { model }: Attempt,
  name: Name,
  work: string,
): Pick<Methods, Name> {
  if (model.adapter && name in model.adapter) return model.adapter as Adapter & Pick<Methods, Name>;
  throw new ModelError('model_bad_request', `${model.id} cannot ${work}.`);
}

/** Meters a call, also one that fails after it has used tokens. */
export async function metering<T extends { usage?: Usage }>({ onUsage }: Attempt, call: Promise<T>): Promise<T> {
  try {
    const answer = await call;
    onUsage(answer.usage ?? NO_USAGE);
    return answer;
  } catch (error) {
    if (error instanceof ModelError && error.usage) onUsage(error.usage);
    throw error;
  }
}
