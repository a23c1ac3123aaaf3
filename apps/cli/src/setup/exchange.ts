import { REPLY_SAMPLE } from '@kith/brain';
import { ModelError } from '@kith/models';
import { isWeakAnswer, type Measured, runTrial, type Subject } from '../trial/trial.ts';

export interface Exchange extends Measured {
  persona: string;
  message: string;
  /** The reply is empty if the persona chose to say nothing. */
  reply: string[];
}

function adviceOn(error: ModelError): string {
  if (isWeakAnswer(error)) return ' Choose a larger model, or one that does not reason at length.';
  if (error.code === 'model_timeout') return ' Choose a smaller model.';
  return error.code === 'model_context_too_long' ? ' Start the server with a larger context.' : '';
}

/** Has the sample persona answer one message, through the real reply task. */
export async function exchange(subject: Subject): Promise<Exchange> {
  const trial = await runTrial(subject, REPLY_SAMPLE, { retry: true });
  if (trial.error) {
    const { code, message } = trial.error;
    const cause = `${message.replace(/\.?$/, '.')}${adviceOn(trial.error)}`;
    throw new ModelError(code, `${subject.id} gave no reply, so no setting was changed. ${cause}`);
  }
  const { value, ...measured } = trial;
  const { persona, pending } = REPLY_SAMPLE.input;
  return {
    ...measured,
    persona: persona.displayName,
    message: pending.map(({ text }) => text).join(' '),
    reply: value.reply,
  };
}
