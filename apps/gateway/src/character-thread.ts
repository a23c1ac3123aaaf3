// The worker threads of `character-files.ts` run this file. The build bundles it separately.
import { KithError } from '@kith/contracts';
import { readCharacter, readChatLog, readStory, writeCharacter } from '@kith/core';

export type Job =
  | { read: Parameters<typeof readCharacter> }
  | { write: Parameters<typeof writeCharacter> }
  | { chatLog: Parameters<typeof readChatLog> }
  | { story: Uint8Array };

/** An error loses its class and its fields between threads, so a refusal travels as data. */
export type Outcome = { value: unknown } | { refusal: Pick<KithError, 'code' | 'message' | 'errors'> };

export default function run(job: Job): Outcome {
  try {
    if ('story' in job) return { value: readStory(job.story) };
    if ('chatLog' in job) return { value: readChatLog(...job.chatLog) };
    return { value: 'read' in job ? readCharacter(...job.read) : writeCharacter(...job.write) };
  } catch (error) {
    if (!(error instanceof KithError)) throw error;
    return { refusal: { code: error.code, message: error.message, errors: error.errors } };
  }
}
